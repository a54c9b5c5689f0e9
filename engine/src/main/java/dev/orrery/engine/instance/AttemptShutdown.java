package dev.orrery.engine.instance;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Ends an engine's running attempts while their instances can still store what they wrote. */
public final class AttemptShutdown {
  /** Longer than a script takes to go from SIGTERM to SIGKILL. */
  public static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final Set<Runnable> running = new LinkedHashSet<>();
  private volatile boolean begun;

  /** No attempt starts once this is true. */
  boolean hasBegun() {
    return begun;
  }

  /** Notes an attempt by what cuts it off, which must not block. */
  synchronized void enter(Runnable cutOff) {
    running.add(cutOff);
    if (begun) {
      cutOff.run();
    }
  }

  /** The attempt's outcome is durable, or never will be. */
  synchronized void leave(Runnable cutOff) {
    running.remove(cutOff);
    notifyAll();
  }

  /** Returns when each attempt's outcome is durable, or has taken too long. Only once. */
  public synchronized void interruptAll() {
    if (begun) {
      return;
    }
    begun = true;
    running.forEach(Runnable::run);
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    try {
      while (!running.isEmpty() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
