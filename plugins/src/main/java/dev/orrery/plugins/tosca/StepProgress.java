package dev.orrery.plugins.tosca;

import java.util.List;

/** How far a step has come, or will have when the phase that is being planned has run. */
sealed interface StepProgress {
  /** It succeeds when these segments of the phase have. With none, it has succeeded. */
  record Planned(List<Integer> segments) implements StepProgress {}

  enum Unplanned implements StepProgress {
    FAILED,
    /** What it waits for will not happen. */
    NEVER,
    /** A later phase decides. */
    LATER
  }

  /** Whether the phase can change nothing about it. */
  default boolean isSettled() {
    return this != Unplanned.LATER
        && !(this instanceof Planned planned && !planned.segments().isEmpty());
  }
}
