package dev.orrery.app.cli.session;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Carries Ctrl-C or SIGTERM to the command, and holds the JVM back while the engine closes. */
public final class Interruption {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final CompletableFuture<Boolean> raised = new CompletableFuture<>();
  private final CountDownLatch released = new CountDownLatch(1);
  private volatile boolean held;

  /** Asks the command to stop, and returns when the process may end. */
  public void raiseAndWait() {
    raised.complete(true);
    try {
      if (held && !released.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        System.err.println("error: the engine did not close in time; its work can be resumed");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The command has said its last word. */
  public void release() {
    released.countDown();
  }

  /** From now on there is something to close. */
  void hold() {
    held = true;
  }

  CompletableFuture<Boolean> raised() {
    return raised;
  }
}
