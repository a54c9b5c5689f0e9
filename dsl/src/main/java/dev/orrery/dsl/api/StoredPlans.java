package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.json.PlanReader;
import dev.orrery.dsl.json.PlanWriter;
import java.nio.charset.StandardCharsets;

/**
 * The stored form of plans and topologies: JSON in UTF-8, the same bytes for the same meaning. It
 * holds no source positions, so diagnostics about a plan that was read back have none.
 */
public final class StoredPlans {
  private StoredPlans() {}

  /** The plan's stored form. */
  public static byte[] write(Plan plan) {
    return bytes(PlanWriter.document(plan));
  }

  /** The topology's stored form. */
  public static byte[] write(Topology topology) {
    return bytes(PlanWriter.document(topology));
  }

  /**
   * Reads a stored plan.
   *
   * @throws IllegalArgumentException if the bytes are damaged, or in a newer format
   */
  public static Plan readPlan(byte[] stored) {
    return PlanReader.planDocument(value(stored));
  }

  /**
   * Reads a stored topology.
   *
   * @throws IllegalArgumentException if the bytes are damaged, or in a newer format
   */
  public static Topology readTopology(byte[] stored) {
    return PlanReader.topologyDocument(value(stored));
  }

  /** The form that a parameter has in a stored plan. */
  public static byte[] write(Parameter parameter) {
    return bytes(PlanWriter.parameter(parameter));
  }

  /**
   * Reads such a parameter.
   *
   * @throws IllegalArgumentException if the bytes are damaged
   */
  public static Parameter readParameter(byte[] stored) {
    return PlanReader.parameterDocument(value(stored));
  }

  private static byte[] bytes(Value document) {
    return ValueJson.write(document).getBytes(StandardCharsets.UTF_8);
  }

  private static Value value(byte[] stored) {
    return ValueJson.parse(new String(stored, StandardCharsets.UTF_8));
  }
}
