package dev.orrery.engine.operation;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.property.Writes;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One attempt's {@linkplain ReadTurns turn} at the target of its relationship. */
final class ReadTurn {
  /** The attempt that has the turn may be waiting for this one, outside the engine. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final ReadTurns turns;
  private final ReadTurns.Kind kind;
  private final String sourceId;
  private final Consumer<Boolean> waiting;
  private final CountDownLatch granted = new CountDownLatch(1);
  private final ReadTurns.Claim claim;
  private volatile Runnable whenGranted = () -> {};
  private volatile boolean mayWait = true;
  private volatile ReadTurns.Finding finding = ReadTurns.Finding.NOTHING;
  private boolean claimed;

  /**
   * Takes nothing yet.
   *
   * @param waiting hears when the attempt begins to wait, and when it goes on
   */
  ReadTurn(ReadTurns turns, Site site, Consumer<Boolean> waiting) {
    this.turns = turns;
    this.kind =
        new ReadTurns.Kind(
            site.step().name(), site.layout().instance(site.ownerId()).nodeId(), site.mapping());
    this.sourceId = site.ownerId();
    this.waiting = waiting;
    this.claim = new ReadTurns.Claim(kind, this::grant);
  }

  private void grant() {
    granted.countDown();
    whenGranted.run();
  }

  /**
   * Returns when the attempt may read.
   *
   * @throws CancellationException if the thread is interrupted, which it stays
   */
  void await() {
    if (queue()) {
      granted.countDown();
    }
    if (granted.getCount() > 0 && mayWait) {
      waiting.accept(true);
      try {
        awaitWhileTheQueueMoves();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("the operation was stopped while it waited to read");
      } finally {
        waiting.accept(false);
      }
    }
    force();
  }

  private synchronized boolean queue() {
    boolean first = !claimed;
    claimed = true;
    return first && turns.take(claim);
  }

  private synchronized void force() {
    if (granted.getCount() > 0) {
      turns.force(claim);
      granted.countDown();
    }
  }

  private void awaitWhileTheQueueMoves() throws InterruptedException {
    long before;
    do {
      before = turns.ended();
    } while (!granted.await(PATIENCE.toSeconds(), TimeUnit.SECONDS) && turns.ended() != before);
  }

  /** For a simulation, whose one thread cannot wait: it puts the whole attempt off instead. */
  void whenFree(Runnable perform, Executor loop) {
    mayWait = false;
    if (turns.admits(kind) || queue()) {
      perform.run();
      return;
    }
    waiting.accept(true);
    whenGranted =
        () -> {
          waiting.accept(false);
          loop.execute(perform);
        };
  }

  /** A script that is being stopped has no time to wait, and may still read in its trap. */
  void hurry() {
    mayWait = false;
  }

  /** A key with the source's own id in it is one that no other source writes. */
  void note(Writes writes) {
    if (writes.expected().stream()
        .anyMatch(each -> each.path().steps().stream().noneMatch(this::namesTheSource))) {
      finding = ReadTurns.Finding.WROTE;
    }
  }

  private boolean namesTheSource(Value step) {
    return step.display().contains(sourceId);
  }

  void note(Outcome outcome) {
    if (finding == ReadTurns.Finding.WROTE) {
      return;
    }
    if (outcome instanceof Outcome.Done) {
      finding = ReadTurns.Finding.ONLY_READ;
    } else if (outcome instanceof Outcome.Failed || outcome instanceof Outcome.Aborted) {
      finding = ReadTurns.Finding.FAILED;
    }
  }

  /** A thread that the attempt has left behind takes no turn after this. */
  void release() {
    synchronized (this) {
      claimed = true;
      granted.countDown();
    }
    turns.release(claim, finding);
  }
}
