package dev.orrery.engine.audit.report;

import dev.orrery.api.audit.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Places an execution's moments between 0 and 100 per cent. */
record TimeAxis(Instant start, Instant end) {
  private static final int MOST_TICKS = 6;
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  static TimeAxis of(Timeline timeline) {
    // A clock may be set back, so neither end is taken for granted.
    List<Instant> moments =
        Stream.concat(
                Stream.concat(
                    Stream.of(timeline.execution().createdAt()),
                    timeline.execution().endedAt().stream()),
                timeline.attempts().stream()
                    .flatMap(
                        each ->
                            Stream.concat(Stream.of(each.startedAt()), each.endedAt().stream())))
            .toList();
    return new TimeAxis(
        moments.stream().min(Comparator.naturalOrder()).orElseThrow(),
        moments.stream().max(Comparator.naturalOrder()).orElseThrow());
  }

  double at(Instant moment) {
    return 100.0 * Duration.between(start, moment).toMillis() / millis();
  }

  /** Round times since the start. */
  List<Duration> ticks() {
    long step =
        LongStream.concat(
                LongStream.of(
                    1,
                    2,
                    5,
                    10,
                    20,
                    50,
                    100,
                    200,
                    500,
                    1000,
                    2000,
                    5000,
                    10_000,
                    30_000,
                    MINUTE,
                    2 * MINUTE,
                    5 * MINUTE,
                    10 * MINUTE,
                    30 * MINUTE,
                    HOUR,
                    2 * HOUR,
                    6 * HOUR),
                LongStream.iterate(DAY / 2, length -> 2 * length))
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
