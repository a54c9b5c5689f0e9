package dev.orrery.engine.cron;

import dev.orrery.api.Refusal;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a schedule's due time comes to. Of several that have passed, at most the last one runs.
 *
 * @param occurrence the one to start now, unless it is too late for all
 */
record ScheduleFiring(Optional<Instant> occurrence, Optional<Instant> next) {
  /** How late an occurrence may be with no slip at all. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  static ScheduleFiring of(ScheduleInfo due, Instant now) {
    Routine routine = due.routine();
    Instant earliest =
        Collections.max(List.of(due.next().orElseThrow(), now.minus(GRACE).minus(routine.slip())));
    Stream<Instant> passed = routine.timing().from(earliest).takeWhile(time -> !time.isAfter(now));
    return new ScheduleFiring(
        passed.reduce((older, newer) -> newer),
        routine.timing().from(now.plusMillis(1)).findFirst());
  }

  /** A schedule that begins "now" has begun a moment ago by the time that it is stored. */
  static Optional<Instant> first(Routine routine, Instant now) {
    Timing timing = routine.timing();
    if (routine.enabled()
        && timing.rrule().isPresent()
        && timing.from(timing.since()).findFirst().isEmpty()) {
      throw Refusal.invalid("the rule '%s' is never due".formatted(timing.rrule().get()));
    }
    return timing
        .from(timing.since().isAfter(now.minus(GRACE)) ? timing.since() : now)
        .findFirst()
        .filter(any -> routine.enabled());
  }
}
