package dev.orrery.engine.schedule;

import dev.orrery.api.schedule.Timing;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.TimeZone;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dmfs.rfc5545.recur.InvalidRecurrenceRuleException;
import org.dmfs.rfc5545.recur.RecurrenceRule;
import org.dmfs.rfc5545.recur.RecurrenceRuleIterator;

/** Puts a timing into a recurrence rule of RFC 5545, and follows that. */
public final class Occurrences {
  /** Occurrences that are counted must be walked through from the first. */
  private static final int HIGHEST_COUNT = 1_000_000;

  private static final Pattern WEEKDAY = Pattern.compile("([1-4]|L-)?(SU|MO|TU|WE|TH|FR|SA)");

  private Occurrences() {}

  public static Stream<Instant> of(Timing timing, Instant from) {
    if (timing.until().filter(timing.since()::isAfter).isPresent()) {
      throw Periods.invalid("a schedule's until must not be before its since");
    }
    return Stream.generate(walk(ruleOf(timing), timing.since(), from))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .takeWhile(time -> !time.isAfter(timing.until().orElse(Instant.MAX)))
        .filter(time -> !time.isBefore(from));
  }

  private static Supplier<Optional<Instant>> walk(String text, Instant since, Instant from) {
    try {
      RecurrenceRule rule = new RecurrenceRule(text, RecurrenceRule.RfcMode.RFC5545_STRICT);
      if (Objects.requireNonNullElse(rule.getCount(), 0) > HIGHEST_COUNT) {
        throw Periods.invalid("a schedule's count may be at most " + HIGHEST_COUNT);
      }
      RecurrenceRuleIterator times =
          rule.iterator(since.toEpochMilli(), TimeZone.getTimeZone(ZoneOffset.UTC));
      times.fastForward(from.toEpochMilli());
      return () ->
          times.hasNext()
              ? Optional.of(Instant.ofEpochMilli(times.nextMillis()))
              : Optional.empty();
    } catch (InvalidRecurrenceRuleException | IllegalArgumentException | IllegalStateException e) {
      throw Periods.invalid("the rule '%s' is wrong: %s".formatted(text, e.getMessage()));
    }
  }

  private static String ruleOf(Timing timing) {
    if (timing.rrule().isPresent()) {
      if (timing.recurrence().isPresent()
          || timing.count().isPresent()
          || !timing.weekdays().isEmpty()) {
        throw Periods.invalid("a schedule with an rrule has no recurrence, count or weekdays");
      }
      return timing.rrule().get().strip().replaceFirst("(?i)^RRULE:", "");
    }
    if (timing.recurrence().isEmpty() && timing.count().orElse(1) != 1) {
      throw Periods.invalid("a schedule that runs more than once needs a recurrence");
    }
    Periods.Period period = Periods.of(timing.recurrence().orElse("1 day"));
    Optional<Integer> count = timing.recurrence().isEmpty() ? Optional.of(1) : timing.count();
    if (period.count() < 1 || count.orElse(1) < 1) {
      throw Periods.invalid("a schedule's recurrence and count must be 1 or more");
    }
    String frequency =
        period.unit() == ChronoUnit.DAYS ? "DAILY" : period.unit().name().replaceFirst("S$", "LY");
    return "FREQ=%s;INTERVAL=%d".formatted(frequency, period.count())
        + count.map(most -> ";COUNT=" + most).orElse("")
        + (timing.weekdays().isEmpty()
            ? ""
            : timing.weekdays().stream()
                .map(Occurrences::weekday)
                .collect(Collectors.joining(",", ";BYDAY=", "")));
  }

  private static String weekday(String written) {
    String day = written.strip().toUpperCase(Locale.ROOT);
    if (!WEEKDAY.matcher(day).matches()) {
      throw Periods.invalid(
          "'%s' is no weekday: one reads like 'mo', '2tu' or 'l-fr'".formatted(written));
    }
    return day.replace("L-", "-1");
  }
}
