package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.Map;

/**
 * A workflow that a blueprint or its base types declare.
 *
 * @param cascading whether it also runs on the deployment's components
 * @param availabilityRules when it may start, as written
 */
public record WorkflowDefinition(
    String plugin,
    String task,
    Map<String, Parameter> parameters,
    boolean cascading,
    Value.Dict availabilityRules) {
  public WorkflowDefinition {
    parameters = Ordered.copyOf(parameters);
  }
}
