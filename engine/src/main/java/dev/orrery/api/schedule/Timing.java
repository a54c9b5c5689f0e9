package dev.orrery.api.schedule;

import dev.orrery.api.Refusal;
import dev.orrery.engine.schedule.Occurrences;
import dev.orrery.engine.schedule.Periods;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * When a schedule is due, in UTC and whole seconds. With neither a recurrence nor a rule, that is
 * once.
 *
 * @param recurrence such as {@code 10 min} or {@code 1 day}
 * @param count how many occurrences there are at most
 * @param weekdays such as {@code mo}; with a monthly or yearly recurrence also {@code 2tu} or
 *     {@code l-fr}
 * @param rrule a recurrence rule of RFC 5545, in place of those three
 */
public record Timing(
    Instant since,
    Optional<Instant> until,
    Optional<String> recurrence,
    Optional<Integer> count,
    List<String> weekdays,
    Optional<String> rrule) {

  public Timing {
    since = since.truncatedTo(ChronoUnit.SECONDS);
    weekdays = List.copyOf(weekdays);
  }

  public static Timing once(Instant time) {
    return new Timing(
        time, Optional.empty(), Optional.empty(), Optional.empty(), List.of(), Optional.empty());
  }

  public static Timing every(String recurrence, Instant since) {
    return new Timing(
        since,
        Optional.empty(),
        Optional.of(recurrence),
        Optional.empty(),
        List.of(),
        Optional.empty());
  }

  /**
   * The time that people mean by {@code 2030-01-31 18:00} in UTC, by its ISO form, or by {@code
   * +1day+2h}.
   *
   * @throws Refusal if the text is none of those
   */
  public static Instant timeOf(String text, Instant now) {
    return Periods.timeOf(text, now);
  }

  /**
   * The occurrences from this time on, of which there may be no last.
   *
   * @throws Refusal if the timing makes no sense
   */
  public Stream<Instant> from(Instant time) {
    return Occurrences.of(this, time);
  }
}
