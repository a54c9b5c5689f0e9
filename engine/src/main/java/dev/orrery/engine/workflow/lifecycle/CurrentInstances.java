package dev.orrery.engine.workflow.lifecycle;

import static dev.orrery.engine.store.content.PlanRevision.MADE_UNDER;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A deployment's instances when a schedule begins: their states, and the revisions that made them.
 *
 * @param earlierLayouts of the revisions that instances were made under
 */
public record CurrentInstances(
    Layout layout,
    StateLookup states,
    Function<String, Value.Dict> systemProperties,
    Function<PlanRevision, Layout> earlierLayouts) {

  /**
   * In the note {@link PlanRevision#MADE_UNDER}: whether its values differ too, and not only the
   * script of its {@code create}.
   */
  private static final String OUTDATED = "outdated";

  /** Says that the instance is as the present plan defines it. */
  public static final Step UP_TO_DATE =
      new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(MADE_UNDER));

  public static CurrentInstances of(WorkflowContext context) {
    return new CurrentInstances(
        context.layout(),
        context::stateOf,
        context::systemPropertiesOf,
        revision -> BuiltInWorkflowContext.of(context).layoutOf(revision));
  }

  /** The same instances, in a layout that the deployment is about to have. */
  public CurrentInstances in(Layout other) {
    return new CurrentInstances(other, states, systemProperties, earlierLayouts);
  }

  CurrentInstances withStates(StateLookup others) {
    return new CurrentInstances(layout, others, systemProperties, earlierLayouts);
  }

  CurrentInstances afterDeleting(Set<String> ids) {
    return new CurrentInstances(
        layout,
        id -> ids.contains(id) ? InstanceState.DELETED : states.of(id),
        id -> ids.contains(id) ? Value.Dict.EMPTY : systemProperties.apply(id),
        earlierLayouts);
  }

  public InstanceState stateOf(NodeInstance instance) {
    return states.of(instance.id());
  }

  /** The revision that a live instance must be deleted under, unless that is the present one. */
  public Optional<PlanRevision> madeUnder(String instanceId) {
    return PlanRevision.madeUnder(states.of(instanceId), systemProperties.apply(instanceId));
  }

  /** Whether an install under the present plan would make something else than it is. */
  public boolean isOutdated(String instanceId) {
    return madeUnder(instanceId).isPresent() && saysOutdated(systemProperties.apply(instanceId));
  }

  public static boolean saysOutdated(Value.Dict systemProperties) {
    return ValuePath.of(MADE_UNDER, OUTDATED)
        .find(systemProperties)
        .filter(Value::truthy)
        .isPresent();
  }

  public static Step noteMadeUnder(PlanRevision revision, boolean outdated) {
    Value note = ((Value.Dict) revision.toValue()).with(OUTDATED, Value.of(outdated));
    return new Step.SetSystemProperties(Value.Dict.EMPTY.with(MADE_UNDER, note), List.of());
  }

  boolean hasNote(NodeInstance instance) {
    return systemProperties.apply(instance.id()).get(MADE_UNDER).isPresent();
  }

  /** Whether the last {@code check_status} that was stored for it failed. */
  boolean failedItsCheck(NodeInstance instance) {
    return !StoredVerdicts.isOk(systemProperties.apply(instance.id())).orElse(true);
  }
}
