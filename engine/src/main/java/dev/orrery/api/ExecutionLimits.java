package dev.orrery.api;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How long an execution may take, and how it retries. What is absent is as the settings say.
 *
 * @param timeLimit as in {@link ExecutionRequest#withTimeLimit}
 * @param taskRetries as in {@link ExecutionRequest#withTaskRetries}
 * @param taskRetryInterval as in {@link ExecutionRequest#withTaskRetryInterval}
 */
public record ExecutionLimits(
    Optional<Duration> timeLimit,
    Optional<Integer> taskRetries,
    Optional<Duration> taskRetryInterval) {
  private static final Duration LONGEST = Duration.ofDays(365);

  public static final ExecutionLimits NONE =
      new ExecutionLimits(Optional.empty(), Optional.empty(), Optional.empty());

  private static final Pattern SPAN =
      Pattern.compile("(\\d{1,12}(?:\\.\\d+)?) ?(s|m|h|d|(?:sec|second|min|minute|hour|day)s?|)");

  /**
   * Checks the limits.
   *
   * @throws Refusal if one makes no sense
   */
  public ExecutionLimits {
    if (timeLimit.filter(limit -> limit.isZero() || !isInRange(limit)).isPresent()) {
      throw Refusal.invalid("a time limit must be more than 0, and at most 365 days");
    }
    if (taskRetries.orElse(0) < -1 || !isInRange(taskRetryInterval.orElse(Duration.ZERO))) {
      throw Refusal.invalid(
          "task retries must be -1 (no limit) or more, and their interval must not be negative or above 365 days");
    }
  }

  private static boolean isInRange(Duration span) {
    return !span.isNegative() && span.compareTo(LONGEST) <= 0;
  }

  /**
   * The time that people mean by {@code 90s}, {@code 10 min}, {@code 1.5h} or {@code 2d}. A number
   * alone is seconds.
   *
   * @throws Refusal if the text is none of those
   */
  public static Duration durationOf(String text) {
    Matcher parts = SPAN.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw Refusal.invalid("'%s' is no duration: one reads like 90s, 10min or 2h".formatted(text));
    }
    ChronoUnit unit =
        switch ((parts.group(2) + "s").charAt(0)) {
          case 'm' -> ChronoUnit.MINUTES;
          case 'h' -> ChronoUnit.HOURS;
          case 'd' -> ChronoUnit.DAYS;
          default -> ChronoUnit.SECONDS;
        };
    return Duration.ofMillis(
        Math.round(Double.parseDouble(parts.group(1)) * unit.getDuration().toMillis()));
  }

  public ExecutionLimits withTimeLimit(Duration limit) {
    return new ExecutionLimits(Optional.of(limit), taskRetries, taskRetryInterval);
  }

  public ExecutionLimits withTaskRetries(int retries) {
    return new ExecutionLimits(timeLimit, Optional.of(retries), taskRetryInterval);
  }

  public ExecutionLimits withTaskRetryInterval(Duration interval) {
    return new ExecutionLimits(timeLimit, taskRetries, Optional.of(interval));
  }
}
