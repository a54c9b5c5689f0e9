package dev.orrery.engine.workflow.registry;

import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.WorkflowImplementation;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The rules by which a blueprint says when a workflow may start. */
public final class AvailabilityRules {
  private AvailabilityRules() {}

  /** Why the workflow of this id cannot start now, if it cannot. */
  public static Optional<Refusal> refusal(
      String workflowId,
      WorkflowImplementation implementation,
      Layout layout,
      Function<String, InstanceState> states) {
    Value.Dict rules =
        Optional.ofNullable(layout.plan().workflows().get(workflowId))
            .map(WorkflowDefinition::availabilityRules)
            .orElse(Value.Dict.EMPTY);
    return switchedOff(rules)
        .or(() -> missingTypes(rules, layout))
        .or(() -> wrongActivity(rules, implementation, layout, states))
        .map(
            why ->
                new Refusal(
                    Refusal.Reason.RULED_OUT,
                    "the workflow '%s' is not available: %s".formatted(workflowId, why)));
  }

  private static Optional<String> switchedOff(Value.Dict rules) {
    boolean off = rules.get("available").equals(Optional.of(Value.of(false)));
    return unless(!off, "the blueprint has switched it off");
  }

  private static Optional<String> missingTypes(Value.Dict rules, Layout layout) {
    return listed(rules, "node_types_required")
        .filter(types -> !types.isEmpty())
        .filter(
            types ->
                layout.plan().nodes().values().stream()
                    .allMatch(node -> Collections.disjoint(types, node.typeHierarchy())))
        .map(types -> "it needs a node of the type " + String.join(" or ", types));
  }

  private static Optional<String> wrongActivity(
      Value.Dict rules,
      WorkflowImplementation implementation,
      Layout layout,
      Function<String, InstanceState> states) {
    Optional<List<String>> allowed = listed(rules, "node_instances_active");
    if (allowed.isEmpty() || layout.instances().isEmpty()) {
      return Optional.empty();
    }
    Set<InstanceState> present = EnumSet.noneOf(InstanceState.class);
    layout.instances().forEach(each -> present.add(states.apply(each.id())));
    if (present.equals(EnumSet.of(InstanceState.STARTED))) {
      // The stop workflow changes no state, so start must be possible after it.
      boolean isStart = implementation.isBuiltIn("start");
      return unless(isStart || allowed.get().contains("all"), "every instance is started");
    }
    return present.stream().anyMatch(InstanceState::isLive)
        ? unless(allowed.get().contains("partial"), "the deployment is partly installed")
        : unless(allowed.get().contains("none"), "nothing is installed");
  }

  private static Optional<String> unless(boolean allowed, String why) {
    return allowed ? Optional.empty() : Optional.of(why);
  }

  private static Optional<List<String>> listed(Value.Dict rules, String rule) {
    return rules.get(rule).orElse(Value.none()) instanceof Value.Items list
        ? Optional.of(list.values().stream().map(Value::display).toList())
        : Optional.empty();
  }
}
