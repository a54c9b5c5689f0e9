package dev.orrery.engine.store.content;

import dev.orrery.api.Digest;
import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Step;
import java.util.Optional;

/**
 * A deployment's plan, inputs and files as they were at one time. An operation can run under an
 * earlier one, which is how an instance is deleted with the values and scripts that made it.
 */
public record PlanRevision(BlueprintVersion blueprint, Digest topology) {
  /** A step has no field for it, so it travels among the inputs, where no plugin sees it. */
  private static final String INPUT = "orrery.revision";

  /**
   * The system property that names the revision which made an instance, while that is not the
   * present one.
   */
  public static final String MADE_UNDER = "made_under";

  private static final String TOPOLOGY = "topology";

  /** For a system property or a memo. */
  public Value toValue() {
    return ((Value.Dict) blueprint.toValue()).with(TOPOLOGY, Value.of(topology.hex()));
  }

  public static PlanRevision fromValue(Value stored) {
    return new PlanRevision(
        BlueprintVersion.fromValue(stored),
        new Digest(((Value.Dict) stored).get(TOPOLOGY).orElseThrow().display()));
  }

  /** The revision that made a live instance, unless that is the present one. */
  public static Optional<PlanRevision> madeUnder(InstanceState state, Value.Dict systemProperties) {
    return systemProperties
        .get(MADE_UNDER)
        .filter(any -> state.isLive())
        .map(PlanRevision::fromValue);
  }

  /** The step, to run under this revision. Its link must be numbered as this plan numbers it. */
  public Step applyTo(Step step) {
    return step instanceof Step.RunOperation operation
        ? operation.withInputs(Value.Dict.EMPTY.with(INPUT, toValue()))
        : step;
  }

  /** The revision that a step runs under, if that is not the deployment's present one. */
  public static Optional<PlanRevision> of(Step step) {
    return step instanceof Step.RunOperation operation
        ? operation.inputs().get(INPUT).map(PlanRevision::fromValue)
        : Optional.empty();
  }

  /** The step with only the inputs that are meant for its plugin. */
  public static Step.RunOperation removedFrom(Step.RunOperation step) {
    return step.inputs().get(INPUT).isEmpty()
        ? step
        : new Step.RunOperation(
            step.name(),
            step.along(),
            step.inputs().without(INPUT),
            step.onFailure(),
            step.untilTrue(),
            step.cleanUp());
  }
}
