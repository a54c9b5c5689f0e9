package dev.orrery.plugins.openstack.resource;

import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The cloud needs time. The attempt ends, and a later one looks again. */
public final class NotReady extends RuntimeException {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

  private final Duration longestPause;
  private final @Nullable Duration longestWait;

  private NotReady(String message, Duration longestPause, @Nullable Duration longestWait) {
    super(message, null, false, false);
    this.longestPause = longestPause;
    this.longestWait = longestWait;
  }

  public NotReady(String message) {
    this(message, Duration.ofSeconds(5), null);
  }

  /** Paced by the input {@code start_retry_interval}. */
  public static NotReady started(String message, InputMap inputs) {
    return new NotReady(
        message, inputs.seconds("start_retry_interval").orElse(Duration.ofSeconds(30)), null);
  }

  /** Paced and limited by the inputs {@code status_timeout} and {@code status_attempts}. */
  public static NotReady settled(String message, InputMap inputs) {
    Optional<Duration> pause = inputs.seconds("status_timeout");
    return new NotReady(
        message,
        pause.orElse(Duration.ofSeconds(5)),
        pause
            .flatMap(each -> inputs.count("status_attempts").map(each::multipliedBy))
            .orElse(null));
  }

  /** Whether its own limit has passed. */
  public boolean isOverdue(Duration waited) {
    return longestWait != null && waited.compareTo(longestWait) >= 0;
  }

  /** It looks often at first, since many things take only seconds. */
  public Outcome outcome(Duration waited, Duration usualWait) {
    String message = String.valueOf(getMessage());
    Duration pause =
        ObjectUtils.max(SHORTEST_PAUSE, ObjectUtils.min(longestPause, waited.dividedBy(4)));
    return waited.compareTo(Objects.requireNonNullElse(longestWait, usualWait)) < 0
        ? Outcome.await(message, pause)
        : Outcome.retry("%s, after %d s".formatted(message, waited.toSeconds()), pause);
  }
}
