package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.json.CloudifyPlanWriter;

/** Plans in the shape that Cloudify gives them. */
public final class CloudifyJson {
  private CloudifyJson() {}

  /** A parsed plan, whose {@code inputs} are declarations. */
  public static Value.Dict of(Plan plan) {
    return CloudifyPlanWriter.plan(plan);
  }

  /** An instantiated plan, whose {@code inputs} are values, with its {@code node_instances}. */
  public static Value.Dict of(Topology topology) {
    return CloudifyPlanWriter.topology(topology);
  }

  /** A parameter, as a blueprint declares it. */
  public static Value of(Parameter parameter) {
    return CloudifyPlanWriter.parameter(parameter);
  }
}
