package dev.orrery.api.audit;

import dev.orrery.api.OperationRef;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * One run of an operation.
 *
 * @param number counts from 1 among the attempts at one step
 * @param message why it did not succeed
 */
public record Attempt(
    OperationRef operation,
    int number,
    Instant startedAt,
    Optional<Instant> endedAt,
    Ending ending,
    Optional<String> message) {

  /** What became of an attempt. */
  public enum Ending {
    /** The history holds no outcome for it. */
    OPEN,
    SUCCEEDED,
    FAILED,
    /** It failed, or asked to wait, and the step was to be tried again. */
    RESCHEDULED,
    /** A crash or a kill cut it off. */
    ABANDONED,
    /** It met another writer, and its changes were dropped. */
    DISCARDED;

    /** The name in output. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
