package dev.orrery.engine.read.feed;

import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.Journal;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Asks the store for its safe position while anyone listens, once for all listeners. Polling finds
 * what any node or process has written, and has no message to lose.
 */
public final class JournalTail {
  public static final Duration INTERVAL = Duration.ofMillis(50);

  private final Journal journal;
  private final Executor afterInterval;
  private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
  private final AtomicLong safe = new AtomicLong();
  private boolean polling;

  public JournalTail(Journal journal, Executor afterInterval) {
    this.journal = journal;
    this.afterInterval = afterInterval;
  }

  /** Asks now. */
  public long refresh() {
    return safe.accumulateAndGet(journal.safePosition(), Math::max);
  }

  /** The latest answer. */
  public long known() {
    return safe.get();
  }

  /** Runs the listener after each poll, so that it also tries again what an outage has failed. */
  public synchronized void listen(Runnable listener, CompletableFuture<Boolean> over) {
    listeners.add(listener);
    var unused = over.whenComplete((cancelled, failure) -> listeners.remove(listener));
    if (!polling) {
      pollLater();
    }
  }

  private synchronized void pollLater() {
    polling = !listeners.isEmpty();
    if (polling) {
      afterInterval.execute(this::poll);
    }
  }

  private void poll() {
    try {
      var unused = refresh();
      listeners.forEach(Runnable::run);
    } catch (Refusal away) {
      // The next poll asks again.
    } finally {
      pollLater();
    }
  }
}
