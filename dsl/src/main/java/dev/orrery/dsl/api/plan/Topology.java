package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.List;

/**
 * A plan with its inputs and static functions folded, and its instances. Two compilations with the
 * same meaning have equal plans and inputs.
 *
 * @param inputs every input's value; a run-time call stands as written
 */
public record Topology(Plan plan, Value.Dict inputs, List<NodeInstance> instances) {
  public Topology {
    instances = List.copyOf(instances);
  }
}
