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
    int number = event.attempt().number();
    Attempt open =
        new Attempt(
            event.operation(), number, event.at(), Optional.empty(), Ending.OPEN, Optional.empty());
    return new AttemptSpan(event.step().segmentId(), open, Long.MAX_VALUE);
  }

  AttemptSpan ended(InstanceEvent.Ending event, long position) {

    return new AttemptSpan(
        segment,
        new Attempt(
            attempt.operation(),
            attempt.number(),
            attempt.startedAt(),
            Optional.of(event.at()),
            event.summary().kind(),
            event.summary().cause()),
        position);
  }
}
