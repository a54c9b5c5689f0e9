package dev.orrery.engine.workflow;

import dev.orrery.spi.workflow.Step;

/**
 * What follows a failure while an instance is taken down.
 *
 * @param ofDelete for {@code delete}, whose ignored failure may leave a resource behind
 * @param ofOthers for every other operation
 */
public record FailurePolicy(Step.OnFailure ofDelete, Step.OnFailure ofOthers) {

  /** For what is broken or half made, which may well fail to stop, but must not be left behind. */
  public static final FailurePolicy REPAIR =
      new FailurePolicy(Step.OnFailure.RETRY, Step.OnFailure.IGNORE);

  public static FailurePolicy of(Step.OnFailure all) {
    return new FailurePolicy(all, all);
  }

  public FailurePolicy ignoringOthers() {
    return new FailurePolicy(ofDelete, Step.OnFailure.IGNORE);
  }
}
