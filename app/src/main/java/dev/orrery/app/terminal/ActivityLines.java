package dev.orrery.app.terminal;

import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Events and log lines as people read them, in local time. */
public final class ActivityLines {
  private static final DateTimeFormatter TIME = format("HH:mm:ss");
  private static final DateTimeFormatter DATE_AND_TIME = format("uuuu-MM-dd HH:mm:ss.SSS");

  private ActivityLines() {}

  public static String withDate(Activity activity) {
    return line(DATE_AND_TIME, activity);
  }

  public static String withTime(Activity activity) {
    return line(TIME, activity);
  }

  public static boolean startsAttempt(Activity activity) {
    return activity.type().equals("operation-started");
  }

  private static String line(DateTimeFormatter clock, Activity activity) {
    String subject =
        activity
            .operation()
            .map(OperationRef::toString)
            .or(activity::instanceId)
            .orElse(activity.deploymentId());
    boolean alarming = activity.level() == LogLevel.WARNING || activity.level() == LogLevel.ERROR;
    return clock.format(activity.time())
        + " "
        + PrintableText.line(subject)
        + (activity.isLogLine() ? " | " : ": ")
        + (alarming && activity.isLogLine() ? activity.level().label() + ": " : "")
        // Indented, a script's further lines cannot pass for the engine's.
        + activity.message().stripTrailing().replace("\n", "\n    | ");
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneId.systemDefault());
  }
}
