package dev.orrery.engine.audit.report;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.OperationRef;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Numbers, times and users' text as the page words them, in any locale and at a bounded length. */
final class ReportText {
  private static final int NAME = 100;
  private static final int TEXT = 600;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  private ReportText() {}

  static String name(String name) {
    return shortened(name, NAME);
  }

  /** Drops the middle, since long names tend to differ at their ends. */
  static String shortened(String name, int limit) {
    if (name.codePointCount(0, name.length()) <= limit) {
      return visible(name);
    }
    int tail = limit / 3;
    return visible(
        name.substring(0, name.offsetByCodePoints(0, limit - tail - 1))
            + "…"
            + name.substring(name.offsetByCodePoints(name.length(), -tail)));
  }

  /** A message or a value. */
  static String text(String text) {
    int over = text.codePointCount(0, text.length()) - TEXT;
    return over <= 0
        ? visible(text)
        : visible(text.substring(0, text.offsetByCodePoints(0, TEXT)))
            + " … ("
            + count(over, "more character")
            + ")";
  }

  /** Replaces what would not show, or would turn the text around it backwards. */
  private static String visible(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\r\\t]]", "�");
  }

  static String operation(OperationRef operation) {
    return name(operation.shortName())
        + operation.relationship().map(across -> " (" + across.side().label() + ")").orElse("");
  }

  /** The instance, or both ends of the relationship. */
  static String subject(OperationRef operation) {
    return name(operation.instanceId())
        + operation.relationship().map(across -> " → " + name(across.targetId())).orElse("");
  }

  static String requestOf(ExecutionInfo execution) {
    return ", asked for by " + name(execution.createdBy()) + " at " + time(execution.createdAt());
  }

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  static String time(Instant time) {
    return TIME.format(time);
  }

  static String duration(Duration duration) {
    if (duration.toDays() > 0) {
      return pair(duration.toDays(), "d", duration.toHoursPart(), "h");
    }
    if (duration.toHours() > 0) {
      return pair(duration.toHours(), "h", duration.toMinutesPart(), "min");
    }
    if (duration.toMinutes() > 0) {
      return pair(duration.toMinutes(), "min", duration.toSecondsPart(), "s");
    }
    int tenths = duration.toMillisPart() / 100;
    return duration.toSeconds() > 0
        ? duration.toSeconds() + (tenths == 0 ? "" : "." + tenths) + " s"
        : duration.toMillis() + " ms";
  }

  private static String pair(long large, String largeUnit, int small, String smallUnit) {
    return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
  }
}
