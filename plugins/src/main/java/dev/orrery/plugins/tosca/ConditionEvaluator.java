package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Assertion;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Compound;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Condition;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Targets;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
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

  /** Whether it meets the condition on its node, if there is one. */
  boolean passes(Targets targets) {
    return targets.conditionOn(instance.nodeId()).map(this::holds).orElse(true);
  }

  private boolean holds(Condition condition) {
    if (condition instanceof Compound compound) {
      List<Condition> parts = compound.parts();
      return switch (compound.quantifier()) {
        case ALL -> parts.stream().allMatch(this::holds);
        case ANY -> parts.isEmpty() || parts.stream().anyMatch(this::holds);
        case NONE -> parts.stream().noneMatch(this::holds);
      };
    }
    Assertion assertion = (Assertion) condition;
    Expression read = Expression.parse(assertion.value());
    Value value = new Evaluator(context.layout(), this).evaluate(read, Scope.node(instance.id()));
    return assertion.constraints().stream()
        .map(each -> each.withArgument(context.secrecy().inClear(each.argument())))
        .allMatch(each -> each.admits(Sensitives.reveal(value), assertion.type()));
  }
}
