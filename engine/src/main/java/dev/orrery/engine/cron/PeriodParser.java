package dev.orrery.engine.cron;

import dev.orrery.api.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spans and points of time, as Cloudify's users write them. */
public final class PeriodParser {
  private static final String PERIOD =
      "(\\d{1,6}) ?(sec|second|min|minute|h|hour|d|day|w|week|mo|month|y|year)s?";
  private static final Pattern ONE = Pattern.compile(PERIOD);
  private static final DateTimeFormatter ABSOLUTE =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-M-d['T'][ ]H:mm[:ss")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .appendPattern("]][XXX]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final Pattern OFFSET = Pattern.compile(":[\\d.]+([-+]\\d\\d:\\d\\d)\\s*$");
  private static final int LAST_YEAR = 9999;

  record Period(int count, ChronoUnit unit) {}

  private PeriodParser() {}

  static Period of(String text) {
    Matcher parts = ONE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw Refusal.invalid(
          "'%s' is no period: one reads like '2 weeks' or '10min'".formatted(text));
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "sec", "second" -> ChronoUnit.SECONDS;
          case "min", "minute" -> ChronoUnit.MINUTES;
          case "h", "hour" -> ChronoUnit.HOURS;
          case "d", "day" -> ChronoUnit.DAYS;
          case "w", "week" -> ChronoUnit.WEEKS;
          case "mo", "month" -> ChronoUnit.MONTHS;
          default -> ChronoUnit.YEARS;
        };
    return new Period(Integer.parseInt(parts.group(1)), unit);
  }

  public static ZoneId zoneOf(String name) {
    try {
      return ZoneId.of(name.strip(), ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw Refusal.invalid(
          "'%s' is no time zone: one reads like 'Europe/Paris' or 'UTC'".formatted(name));
    }
  }

  /** The offset from UTC that a time ends with, such as {@code +09:00}. */
  public static Optional<ZoneId> offsetIn(String time) {
    Matcher offset = OFFSET.matcher(time);
    return offset.find() ? Optional.of(zoneOf(offset.group(1))) : Optional.empty();
  }

  public static Instant timeOf(String text, Instant now, ZoneId zone) {
    try {
      ZonedDateTime time =
          text.startsWith("+")
              ? after(now.atZone(zone), text.substring(1))
              : ZonedDateTime.parse(text.strip(), ABSOLUTE.withZone(zone));
      if (!time.toInstant().isBefore(Instant.EPOCH) && time.getYear() <= LAST_YEAR) {
        return time.toInstant();
      }
      throw Refusal.invalid("'%s' is not between the years 1970 and %d".formatted(text, LAST_YEAR));
    } catch (DateTimeException e) {
      throw Refusal.invalid(
          "'%s' is no time: one reads like '2030-01-31T18:00:00Z' or '+4h'".formatted(text));
    }
  }

  private static ZonedDateTime after(ZonedDateTime start, String sum) {
    ZonedDateTime time = start;
    for (String each : sum.split("\\+", -1)) {
      Period period = of(each);
      time = time.plus(period.count(), period.unit());
    }
    return time;
  }
}
