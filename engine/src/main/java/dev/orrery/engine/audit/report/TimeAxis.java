package dev.orrery.engine.audit.report;

import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** Places an execution's moments between 0 and 100 per cent. */
record TimeAxis(Instant start, Instant end) {
  private static final int MOST_TICKS = 6;
  private static final long MINUTE = 60_000;
  private static final long[] SHORT_STEPS = {
    1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 30_000
  };
  private static final long[] MINUTE_STEPS = {1, 2, 5, 10, 30, 60, 120, 360};

  static TimeAxis of(Timeline timeline) {
    // A clock may be set back, so neither end is taken for granted.
    List<Instant> moments = new ArrayList<>(List.of(timeline.execution().createdAt()));
    timeline.execution().endedAt().ifPresent(moments::add);
    for (Attempt attempt : timeline.attempts()) {
      moments.add(attempt.startedAt());
      attempt.endedAt().ifPresent(moments::add);
    }
    return new TimeAxis(Collections.min(moments), Collections.max(moments));
  }

  double at(Instant moment) {
    return 100.0 * Duration.between(start, moment).toMillis() / millis();
  }

  /** Round times since the start. */
  List<Duration> ticks() {
    LongStream minutes =
        LongStream.concat(LongStream.of(MINUTE_STEPS), LongStream.iterate(12 * 60, n -> 2 * n));
    long step =
        LongStream.concat(LongStream.of(SHORT_STEPS), minutes.map(n -> n * MINUTE))
            .filter(length -> length * MOST_TICKS >= millis())
            .findFirst()
            .orElseThrow();
    return LongStream.iterate(0, tick -> tick < millis(), tick -> tick + step)
        .mapToObj(Duration::ofMillis)
        .toList();
  }

  private long millis() {
    return Math.max(1, Duration.between(start, end).toMillis());
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", share);
  }
}
