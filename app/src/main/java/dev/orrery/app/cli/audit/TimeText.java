package dev.orrery.app.cli.audit;

import dev.orrery.api.audit.Moment;
import dev.orrery.app.cli.session.CommandFailure;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;

/** Times and positions as people type and read them. */
record TimeText(ZonedDateTime now) {
  static final String HELP =
      "A TIME is 03:12 (the last one that has passed), '2030-12-25 03:12:45' or a date, in local time; or it has a zone, as in 2030-12-25T03:12Z.";
  static final String MOMENT = "A position as 'audit ID' shows it, a time, 'first' or 'latest'.";

  private static final DateTimeFormatter TYPED =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[uuuu-MM-dd['T'][ ]][H:mm[:ss")
          .optionalStart()
          .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
          .appendPattern("]]][ ][XXX][XX][X]['UTC']")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);
  private static final DateTimeFormatter SHOWN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT);

  static TimeText local() {
    return new TimeText(ZonedDateTime.now(ZoneId.systemDefault()));
  }

  Moment moment(String typed) {
    String text = typed.strip().toLowerCase(Locale.ROOT);
    if (text.matches("-?[0-9]+")) {
      try {
        return Moment.at(Long.parseLong(text));
      } catch (NumberFormatException e) {
        throw CommandFailure.because("position " + text + " is out of range");
      }
    }
    return switch (text) {
      case "first" -> Moment.first();
      case "latest", "now" -> Moment.latest();
      default -> Moment.at(time(typed));
    };
  }

  Instant time(String typed) {
    String text = typed.strip().toUpperCase(Locale.ROOT);
    try {
      TemporalAccessor parts = TYPED.parse(text);
      ZoneId zone =
          Optional.ofNullable(parts.query(TemporalQueries.zone()))
              .orElse(text.endsWith("UTC") ? ZoneOffset.UTC : now.getZone());
      Optional<LocalDate> date = Optional.ofNullable(parts.query(TemporalQueries.localDate()));
      if (date.isPresent()) {
        LocalTime time =
            Optional.ofNullable(parts.query(TemporalQueries.localTime()))
                .orElse(LocalTime.MIDNIGHT);
        return date.get().atTime(time).atZone(zone).toInstant();
      }
      ZonedDateTime today = now.withZoneSameInstant(zone).with(LocalTime.from(parts));
      return (today.isAfter(now) ? today.minusDays(1) : today).toInstant();
    } catch (DateTimeException e) {
      throw CommandFailure.because("'" + typed + "' is not a time. " + HELP);
    }
  }

  String show(Instant time) {
    return SHOWN.format(time.atZone(now.getZone()));
  }
}
