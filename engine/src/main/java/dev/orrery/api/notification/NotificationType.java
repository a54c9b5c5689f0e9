package dev.orrery.api.notification;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.api.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a notification is about. More may come. */
public enum NotificationType {
  EXECUTION_QUEUED,
  /** It has started, or was resumed. */
  EXECUTION_STARTED,
  EXECUTION_SUCCEEDED,
  EXECUTION_FAILED,
  /** It was cancelled while it ran, or in the queue. */
  EXECUTION_CANCELLED,
  /** Other instances are unavailable than before. */
  HEALTH_CHANGED,
  /** Other instances have drifted than before. */
  DRIFT_CHANGED;

  private static final String ANY_END = "execution-ended";

  /** The name in output and in storage. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * The types with these labels, where {@code execution-ended} stands for the three ends.
   *
   * @throws Refusal if one is unknown
   */
  public static List<NotificationType> named(List<String> labels) {
    return labels.stream()
        .map(String::strip)
        .flatMap(NotificationType::withLabel)
        .distinct()
        .sorted()
        .toList();
  }

  private static Stream<NotificationType> withLabel(String label) {
    if (label.equalsIgnoreCase(ANY_END)) {
      return Stream.of(EXECUTION_SUCCEEDED, EXECUTION_FAILED, EXECUTION_CANCELLED);
    }
    for (NotificationType type : values()) {
      if (type.label().equalsIgnoreCase(label)) {
        return Stream.of(type);
      }
    }
    String known =
        Stream.of(values()).map(NotificationType::label).collect(Collectors.joining(", "));
    throw Refusal.invalid(
        "'%s' is no type of notification. The types are %s and %s"
            .formatted(label, known, ANY_END));
  }
}
