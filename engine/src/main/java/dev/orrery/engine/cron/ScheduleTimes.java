package dev.orrery.engine.cron;

import dev.orrery.api.Refusal;
import dev.orrery.api.schedule.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts a timing into a recurrence rule of RFC 5545, and follows that. */
public final class ScheduleTimes {
  private static final Pattern WEEKDAY = Pattern.compile("([1-4]|L-)?(SU|MO|TU|WE|TH|FR|SA)");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration DAY = Duration.ofDays(1);

  private ScheduleTimes() {}

  public static Stream<Instant> of(Timing timing, Instant from) {
    if (timing.until().filter(timing.since()::isAfter).isPresent()) {
      throw Refusal.invalid("a schedule's until must not be before its since");
    }
    RecurrenceRule rule = RuleParser.parse(ruleOf(timing), timing.since().atZone(clockOf(timing)));
    Instant begin = Collections.max(List.of(from, timing.since()));
    Instant ruleEnd = rule.until().map(ZonedDateTime::toInstant).orElse(Instant.MAX);
    Instant end = timing.until().filter(ruleEnd::isAfter).orElse(ruleEnd);
    RuleTimes times = new RuleTimes(rule);
    Stream<LocalDateTime> readings =
        rule.count()
            .map(count -> times.from(rule.first()).limit(count))
            .orElseGet(() -> times.from(earliestReading(begin, rule.start().getZone())));
    return instants(rule, readings)
        .takeWhile(time -> !time.isAfter(end))
        .filter(time -> !time.isBefore(begin));
  }

  /** What comes every hour or more often must not pause in the hour that a zone repeats. */
  private static ZoneId clockOf(Timing timing) {
    Optional<Duration> period =
        timing
            .period()
            .filter(any -> timing.weekdays().isEmpty())
            .map(PeriodParser::of)
            .map(it -> it.unit().getDuration().multipliedBy(it.count()));
    return period.orElse(DAY).compareTo(HOUR) <= 0 ? ZoneOffset.UTC : timing.zone();
  }

  /** A time that the clock skips is due later than it reads. */
  private static LocalDateTime earliestReading(Instant time, ZoneId zone) {
    return Collections.min(
        List.of(
            LocalDateTime.ofInstant(time, zone),
            LocalDateTime.ofInstant(time, zone.getRules().getOffset(time.minus(DAY)))));
  }

  /** Skipped times are moved forward, and those that they then overtake are left out. */
  private static Stream<Instant> instants(RecurrenceRule rule, Stream<LocalDateTime> readings) {
    AtomicReference<Instant> latest = new AtomicReference<>(Instant.MIN);
    return readings
        .map(time -> ZonedDateTime.ofLocal(time, rule.start().getZone(), offsetOf(rule, time)))
        .map(ZonedDateTime::toInstant)
        .filter(time -> time.isAfter(latest.get()))
        .peek(latest::set);
  }

  /**
   * Of a time that the clock shows twice the first counts, unless the rule starts in the second.
   */
  private static ZoneOffset offsetOf(RecurrenceRule rule, LocalDateTime time) {
    return time.toLocalDate().equals(rule.first().toLocalDate())
        ? rule.start().getOffset()
        : rule.start().getZone().getRules().getOffset(time);
  }

  private static String ruleOf(Timing timing) {
    if (timing.rrule().isPresent()) {
      if (timing.period().isPresent()
          || timing.count().isPresent()
          || !timing.weekdays().isEmpty()) {
        throw Refusal.invalid("a schedule with an rrule has no recurrence, count or weekdays");
      }
      return timing.rrule().get();
    }
    if (timing.period().isEmpty() && timing.count().orElse(1) != 1) {
      throw Refusal.invalid("a schedule that runs more than once needs a recurrence");
    }
    PeriodParser.Period period = PeriodParser.of(timing.period().orElse("1 day"));
    Optional<Integer> count = timing.period().isEmpty() ? Optional.of(1) : timing.count();
    if (period.count() < 1 || count.orElse(1) < 1) {
      throw Refusal.invalid("a schedule's recurrence and count must be 1 or more");
    }
    List<String> days = timing.weekdays().stream().map(ScheduleTimes::weekday).toList();
    if (period.unit().compareTo(ChronoUnit.MONTHS) < 0
        && days.stream().anyMatch(day -> day.length() > 2)) {
      throw Refusal.invalid("a weekday such as '2tu' needs a recurrence of months or years");
    }
    String frequency =
        period.unit() == ChronoUnit.DAYS ? "DAILY" : period.unit().name().replaceFirst("S$", "LY");
    return "FREQ=%s;INTERVAL=%d".formatted(frequency, period.count())
        + count.map(most -> ";COUNT=" + most).orElse("")
        + (days.isEmpty() ? "" : ";BYDAY=" + String.join(",", days));
  }

  private static String weekday(String written) {
    String day = written.strip().toUpperCase(Locale.ROOT);
    if (!WEEKDAY.matcher(day).matches()) {
      throw Refusal.invalid(
          "'%s' is no weekday: one reads like 'mo', '2tu' or 'l-fr'".formatted(written));
    }
    return day.replace("L-", "-1");
  }
}
