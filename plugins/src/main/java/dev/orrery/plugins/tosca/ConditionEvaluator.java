package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Optional;

/** Decides a step's filter or a workflow's precondition for one instance, as things stand. */
record ConditionEvaluator(WorkflowContext context, NodeInstance instance) implements RuntimeFacts {
  @Override
  public Optional<Value> runtimeProperty(String instanceId, ValuePath path) {
    return path.find(context.runtimePropertiesOf(instanceId));
  }

  @Override
  public String state(String instanceId) {
    return context.stateOf(instanceId).label();
  }

  @Override
  public Value decrypt(Value value) {
    return context.secrecy().decrypt(value);
  }

  /** An empty one holds. */
  boolean holds(InputMap condition) {
    if (condition.isOn("attribute")) {
      Value value =
          Sensitives.reveal(
              new Evaluator(context.layout(), this)
                  .evaluate(
                      Expression.parse(condition.values().get("value").orElseThrow()),
                      Scope.node(instance.id())));
      return condition.maps("constraints").stream()
          .map(
              each ->
                  new Constraint(
                      each.required("operator"),
                      context.secrecy().inClear(each.values().get("argument").orElseThrow()),
                      Optional.empty()))
          .allMatch(each -> each.admits(value, condition.text("type").orElse("")));
    }
    return condition.maps("all").stream().allMatch(this::holds)
        && (!condition.isOn("any") || condition.maps("any").stream().anyMatch(this::holds))
        && condition.maps("none").stream().noneMatch(this::holds);
  }
}
