package dev.orrery.api.audit;

import java.util.List;

/**
 * All that differs between two moments. Sensitive values are masked.
 *
 * @param values in states, runtime properties, inputs, outputs and capabilities
 * @param blueprint in the plan, and then in the files
 */
public record Differences(List<Difference> values, List<BlueprintDifference> blueprint) {
  public Differences {
    values = List.copyOf(values);
    blueprint = List.copyOf(blueprint);
  }
}
