package dev.orrery.app.terminal;

import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import dev.orrery.api.feed.FeedEvent;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  public static String of(FeedEvent event) {
    String subject =
        Stream.of(event.deploymentId(), event.instanceId(), Optional.of(event.type()))
            .flatMap(Optional::stream)
            .collect(Collectors.joining(" "));
    return "%6d  %s %s: %s"
        .formatted(
            event.position(),
            DATE_AND_TIME.format(event.time()),
            PrintableText.line(subject),
            indented(event.message()));
  }

  /** Indented, a script's further lines cannot pass for the engine's. */
  private static String indented(String message) {
    return message.stripTrailing().replace("\n", "\n    | ");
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
        + indented(activity.message());
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneId.systemDefault());
  }
}
