package dev.orrery.engine.workflow.update;

import dev.orrery.api.update.UpdateOption;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import java.util.Locale;
import java.util.Optional;

/** The phases of an update, in their order. One with nothing to do is left out. */
enum UpdatePhase {
  NOTE_INPUTS,
  UNLINK,
  UNINSTALL,
  /** All before this runs under the old plan and files, and all from here on under the new. */
  ADOPT,
  CHECK_DRIFT,
  STORE_DRIFT,
  CHECK_STATUS,
  STORE_STATUS,
  HEAL,
  /** The phases from here to {@link #MARK_CONSUMERS} repeat while they leave work to do. */
  NOTE_BEFORE_UPDATE,
  UPDATE,
  MARK_FOR_REINSTALL,
  NOTE_BEFORE_INSTALL,
  /** Does the work of the next three in batches, and leaves them none. */
  ROLL,
  UNINSTALL_MARKED,
  MARK_LINKS,
  INSTALL,
  ESTABLISH,
  MARK_CONSUMERS,
  /** Makes the links again whose {@code establish} took an attribute that has changed. */
  RELINK,
  CLEAR_DRIFT,
  FINISH;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  static UpdatePhase of(PhaseResult phase) {
    return valueOf(Direction.forwardName(phase).toUpperCase(Locale.ROOT));
  }

  /** Whether a failure here waits to be dealt with, or reported, until the others are treated. */
  boolean goesOnAfterFailure(UpdateParameters options) {
    return this == CHECK_DRIFT
        || ((this == HEAL || this == UPDATE) && !options.has(UpdateOption.SKIP_REINSTALL));
  }

  /** The phase, unless the schedule has nothing to do. */
  Optional<Next.Phase> running(Schedule schedule) {
    return schedule.segments().stream().allMatch(segment -> segment.steps().isEmpty())
        ? Optional.empty()
        : Optional.of(Next.phase(label(), schedule));
  }
}
