package dev.orrery.engine.audit.timeline;

import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Attempt.Ending;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentId;
import java.util.Optional;

/**
 * An attempt and its place in the schedule and the journal.
 *
 * @param end its outcome's position. One that is still open ends after all that have ended
 */
record AttemptSpan(SegmentId segment, Attempt attempt, long end) {
  static AttemptSpan begun(InstanceEvent.OperationStarted event) {
    return new AttemptSpan(
        event.step().segmentId(),
        new Attempt(
            event.operation(),
            event.attempt().number(),
            event.at(),
            Optional.empty(),
            Ending.OPEN,
            Optional.empty()),
        Long.MAX_VALUE);
  }

  AttemptSpan ended(InstanceEvent.Ending event, long position) {
    Outcome outcome = Outcome.of(event);
    return new AttemptSpan(
        segment,
        new Attempt(
            attempt.operation(),
            attempt.number(),
            attempt.startedAt(),
            Optional.of(event.at()),
            outcome.ending(),
            outcome.message()),
        position);
  }

  private record Outcome(Ending ending, Optional<String> message) {
    static Outcome of(InstanceEvent.Ending event) {
      if (event instanceof InstanceEvent.OperationFailed failed) {
        return new Outcome(Ending.FAILED, Optional.of(failed.message()));
      }
      if (event instanceof InstanceEvent.OperationRescheduled rescheduled) {
        return new Outcome(Ending.RESCHEDULED, Optional.of(rescheduled.message()));
      }
      if (event instanceof InstanceEvent.OperationAwaiting awaiting) {
        return new Outcome(Ending.RESCHEDULED, Optional.of(awaiting.message()));
      }
      if (event instanceof InstanceEvent.OperationAbandoned abandoned) {
        return new Outcome(Ending.ABANDONED, Optional.of(abandoned.message()));
      }
      return event instanceof InstanceEvent.OperationDiscarded
          ? new Outcome(Ending.DISCARDED, Optional.of("another operation wrote the same property"))
          : new Outcome(Ending.SUCCEEDED, Optional.empty());
    }
  }
}
