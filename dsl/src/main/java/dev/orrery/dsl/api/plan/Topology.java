package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;

/**
 * A plan with its inputs and static functions folded, and its instances. Two compilations with the
 * same meaning have equal plans and inputs.
 *
 * @param inputs every input's value; a run-time call stands as written
 * @param scaled the counts that differ from the plan's, by node or scaling group. They outlast the
 *     instances: a container that is added later is filled by them.
 */
public record Topology(
    Plan plan, Value.Dict inputs, List<NodeInstance> instances, Map<String, Integer> scaled) {
  public Topology {
    instances = List.copyOf(instances);
    scaled = OrderedCopies.copyOf(scaled);
  }

  /**
   * How many instances a node or a scaling group now has in each instance of what holds it.
   *
   * @throws IllegalArgumentException if the plan has neither of that name
   */
  public int count(String name) {
    return scaled.getOrDefault(
        name,
        plan.scalingOf(name)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "no node or scaling group is named '" + name + "'"))
            .initial());
  }
}
