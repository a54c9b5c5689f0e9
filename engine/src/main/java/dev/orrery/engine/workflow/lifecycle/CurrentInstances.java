package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.engine.workflow.EngineContext;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A deployment's instances when a schedule begins: their states, and what their system properties
 * note that a state cannot say.
 *
 * @param earlierLayouts of the revisions that instances were made under
 */
public record CurrentInstances(
    Layout layout,
    States states,
    Function<String, Value.Dict> systemProperties,
    Function<PlanRevision, Layout> earlierLayouts) {

  /** The revision that made the instance, for as long as it differs from the present plan. */
  private static final String MADE_UNDER = "made_under";

  /** It is being taken down, and its {@code create} had not succeeded when that began. */
  private static final String NOT_CREATED = "not_created";

  private static final List<String> NOTES = List.of(MADE_UNDER, NOT_CREATED);

  static final Step NOTE_NOT_CREATED = note(NOT_CREATED, Value.of(true));

  /** Ends all notes about how the instance was made. */
  public static final Step DROP_NOTES = new Step.SetSystemProperties(Value.Dict.EMPTY, NOTES);

  /** Says that the instance is as the present plan defines it. */
  public static final Step UP_TO_DATE =
      new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(MADE_UNDER));

  public static CurrentInstances of(WorkflowContext context) {
    return new CurrentInstances(
        context.layout(),
        context::stateOf,
        context::systemPropertiesOf,
        revision -> EngineContext.of(context).layoutOf(revision));
  }

  /** The same instances, in a layout that the deployment is about to have. */
  public CurrentInstances in(Layout other) {
    return new CurrentInstances(other, states, systemProperties, earlierLayouts);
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
    return systemProperties
        .apply(instanceId)
        .get(MADE_UNDER)
        .filter(any -> states.of(instanceId).isLive())
        .map(PlanRevision::fromValue);
  }

  public static Step noteMadeUnder(PlanRevision revision) {
    return note(MADE_UNDER, revision.toValue());
  }

  boolean wasNotCreated(NodeInstance instance) {
    return systemProperties.apply(instance.id()).get(NOT_CREATED).isPresent();
  }

  boolean hasNotes(NodeInstance instance) {
    Value.Dict noted = systemProperties.apply(instance.id());
    return NOTES.stream().anyMatch(key -> noted.get(key).isPresent());
  }

  private static Step note(String key, Value value) {
    return new Step.SetSystemProperties(Value.Dict.EMPTY.with(key, value), List.of());
  }
}
