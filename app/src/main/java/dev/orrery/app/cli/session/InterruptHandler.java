package dev.orrery.app.cli.session;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Carries signals to the command. SIGTERM stops it and holds the JVM back while the engine closes.
 * So does Ctrl-C, except while executions run, which it cancels.
 */
public final class InterruptHandler {
  private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(30);

  private final CompletableFuture<Boolean> raised = new CompletableFuture<>();
  private final CountDownLatch released = new CountDownLatch(1);
  private final AtomicInteger presses = new AtomicInteger();
  private final Consumer<BooleanSupplier> keyboard;
  private volatile boolean held;
  private volatile boolean counting;
  private volatile boolean normalEnd;

  /** For a command that has no process of its own. */
  public InterruptHandler() {
    this(listener -> {});
  }

  /**
   * For a process.
   *
   * @param keyboard has each Ctrl-C told to a listener, which says whether it will deal with it
   */
  public InterruptHandler(Consumer<BooleanSupplier> keyboard) {
    this.keyboard = keyboard;
  }

  /** While this is open, Ctrl-C is counted and does nothing else. */
  public final class Presses implements AutoCloseable {
    private Presses() {}

    public int count() {
      return presses.get();
    }

    @Override
    public void close() {
      counting = false;
    }
  }

  public Presses countCtrlC() {
    counting = true;
    keyboard.accept(() -> counting && presses.incrementAndGet() > 0);
    return new Presses();
  }

  public boolean heardCtrlC() {
    return presses.get() > 0;
  }

  /** Asks the command to stop, and returns when the process may end. */
  public void raiseAndWait() {
    raised.complete(true);
    try {
      if (held
          && !released.await(
              normalEnd ? Long.MAX_VALUE : TIME_TO_CLOSE.toSeconds(), TimeUnit.SECONDS)) {
        System.err.println("error: the engine did not close in time; its work can be resumed");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Waits for the signal that is a command's normal end. It says false if something else came
   * first.
   */
  public boolean awaitAsNormalEnd(CompletionStage<?> otherwise) {
    normalEnd = true;
    CompletableFuture.anyOf(raised, otherwise.toCompletableFuture()).join();
    normalEnd = raised.isDone();
    return normalEnd;
  }

  /** Whether the command has ended by a signal that it was waiting for. */
  public boolean endedNormally() {
    return normalEnd && released.getCount() == 0;
  }

  /** The command has ended, so the process may too. */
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
