package dev.orrery.spi.plugin;

import dev.orrery.dsl.api.value.Value;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** How an attempt ended. Its runtime property changes are stored whichever it is. */
public sealed interface Outcome {
  static Outcome done() {
    return done(Value.none());
  }

  static Outcome done(Value result) {
    return new Done(result);
  }

  static Outcome failed(String message) {
    return new Failed(message, Optional.empty());
  }

  static Outcome aborted(String message) {
    return new Aborted(message);
  }

  static Outcome retry(String message, Duration after) {
    return new Retry(message, Optional.of(after));
  }

  static Outcome await(String message, Duration atMost) {
    return new Await(message, atMost, Optional.empty());
  }

  static Outcome awaitNews(String message, Duration atMost, Cursor cursor) {
    return new Await(message, atMost, Optional.of(cursor));
  }

  /**
   * Waiting for something. The operation runs again after this time, or as soon as there is news
   * after the cursor. That is no retry, and holds no thread. The plugin decides when to give up, by
   * {@link Invocation#waited}.
   */
  record Await(String message, Duration atMost, Optional<Cursor> cursor) implements Outcome {
    public Await {
      message = String.valueOf(message);
      Objects.requireNonNull(atMost, "atMost");
      Objects.requireNonNull(cursor, "cursor");
    }
  }

  /** Success. The result is journaled, and workflows can read it. */
  record Done(Value result) implements Outcome {
    public Done {
      Objects.requireNonNull(result, "result");
    }
  }

  /**
   * A failure that may pass. It is retried, unless the workflow ignores failures.
   *
   * @param retryAfter replaces the retry interval
   */
  record Failed(String message, Optional<Duration> retryAfter) implements Outcome {
    public Failed {
      message = String.valueOf(message);
      Objects.requireNonNull(retryAfter, "retryAfter");
    }
  }

  /** A failure that no retry can mend. */
  record Aborted(String message) implements Outcome {
    public Aborted {
      message = String.valueOf(message);
    }
  }

  /**
   * Not finished yet. It is retried even when the workflow ignores failures, within the same limit.
   *
   * @param retryAfter replaces the retry interval
   */
  record Retry(String message, Optional<Duration> retryAfter) implements Outcome {
    public Retry {
      message = String.valueOf(message);
      Objects.requireNonNull(retryAfter, "retryAfter");
    }
  }
}
