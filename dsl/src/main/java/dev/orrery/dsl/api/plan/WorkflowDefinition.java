package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.Map;

/**
 * A workflow that a blueprint or its base types declare.
 *
 * @param cascading whether it also runs on the deployment's components
 * @param availabilityRules when it may start, as written
 * @param body what it does, for a task that reads that from the plan
 */
public record WorkflowDefinition(
    String plugin,
    String task,
    Map<String, Parameter> parameters,
    boolean cascading,
    Value.Dict availabilityRules,
    Value.Dict body) {
  public WorkflowDefinition {
    parameters = OrderedCopies.copyOf(parameters);
  }
}
