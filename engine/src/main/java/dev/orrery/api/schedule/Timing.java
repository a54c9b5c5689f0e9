package dev.orrery.api.schedule;

import dev.orrery.api.Refusal;
import dev.orrery.engine.cron.PeriodParser;
import dev.orrery.engine.cron.ScheduleTimes;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * When a schedule is due, in whole seconds. With neither a period nor a rule, that is once.
 *
 * @param recurrence its {@link #period}, such as {@code 10 min}, and then any {@link #zone}: {@code
 *     1 day in Asia/Tokyo}, or only {@code in Asia/Tokyo}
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

  private static final Pattern ZONE = Pattern.compile("(?:^| )in (\\S+)$");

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

  /** The same, with the weekdays, hours and daylight saving of this zone. */
  public Timing in(ZoneId zone) {
    Optional<String> zoned =
        zone.normalized().equals(ZoneOffset.UTC)
            ? period()
            : Optional.of(period().map(each -> each + " ").orElse("") + "in " + zone.getId());
    return new Timing(since, until, zoned, count, weekdays, rrule);
  }

  /** The time between two occurrences, as it was written. */
  public Optional<String> period() {
    return recurrence
        .filter(text -> !ZONE.matcher(text).matches())
        .map(text -> ZONE.matcher(text).replaceFirst(""));
  }

  /** Whose wall clock it follows: UTC, unless another is named. */
  public ZoneId zone() {
    return zoneOf(
        recurrence.map(ZONE::matcher).filter(Matcher::find).map(in -> in.group(1)).orElse("UTC"));
  }

  /**
   * The zone with a name such as {@code Europe/Paris}, {@code EST} or {@code +09:00}.
   *
   * @throws Refusal if there is none
   */
  public static ZoneId zoneOf(String name) {
    return PeriodParser.zoneOf(name);
  }

  /** The zone that a time names by its offset, as {@code 2030-01-31T18:00+09:00} does. */
  public static Optional<ZoneId> zoneIn(String time) {
    return PeriodParser.offsetIn(time);
  }

  /**
   * The time that people mean by {@code 2030-01-31 18:00} in UTC, by its ISO form, or by {@code
   * +1day+2h}.
   *
   * @throws Refusal if the text is none of those
   */
  public static Instant timeOf(String text, Instant now) {
    return timeOf(text, now, ZoneOffset.UTC);
  }

  /** The same, where a time with no offset is one of this zone. */
  public static Instant timeOf(String text, Instant now, ZoneId zone) {
    return PeriodParser.timeOf(text, now, zone);
  }

  /**
   * The occurrences from this time on, of which there may be no last.
   *
   * @throws Refusal if the timing makes no sense
   */
  public Stream<Instant> from(Instant time) {
    return ScheduleTimes.of(this, time);
  }
}
