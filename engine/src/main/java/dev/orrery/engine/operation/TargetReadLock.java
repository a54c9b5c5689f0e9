package dev.orrery.engine.operation;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.instance.state.TargetReadLocks;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One attempt's {@linkplain TargetReadLocks turn} at the target of its relationship. */
final class TargetReadLock {
  /** The attempt that has the turn may be waiting for this one, outside the engine. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private final TargetReadLocks locks;
  private final TargetReadLocks.Kind kind;
  private final String sourceId;
  private final Consumer<Boolean> waiting;
  private final CountDownLatch granted = new CountDownLatch(1);
  private final TargetReadLocks.Claim claim;
  private volatile Runnable whenGranted = () -> {};
  private volatile boolean mayWait = true;
  private volatile TargetReadLocks.Finding finding = TargetReadLocks.Finding.NOTHING;
  private boolean claimed;

  /**
   * Takes nothing yet.
   *
   * @param waiting hears when the attempt begins to wait, and when it goes on
   */
  TargetReadLock(TargetReadLocks locks, ResolvedOperation operation, Consumer<Boolean> waiting) {
    this.locks = locks;
    this.kind =
        new TargetReadLocks.Kind(
            operation.step().name(),
            operation.layout().instance(operation.ownerId()).nodeId(),
            operation.mapping());
    this.sourceId = operation.ownerId();
    this.waiting = waiting;
    this.claim = new TargetReadLocks.Claim(kind, this::grant);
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
    return first && locks.take(claim);
  }

  private synchronized void force() {
    if (granted.getCount() > 0) {
      locks.force(claim);
      granted.countDown();
    }
  }

  private void awaitWhileTheQueueMoves() throws InterruptedException {
    long before;
    do {
      before = locks.ended();
    } while (!granted.await(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS) && locks.ended() != before);
  }

  /** For a simulation, whose one thread cannot wait: it puts the whole attempt off instead. */
  void whenFree(Runnable perform, Executor loop) {
    mayWait = false;
    if (locks.admits(kind) || queue()) {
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
  void note(PropertyWrites writes) {
    if (writes.expected().stream()
        .anyMatch(each -> each.path().steps().stream().noneMatch(this::namesTheSource))) {
      finding = TargetReadLocks.Finding.WROTE;
    }
  }

  private boolean namesTheSource(Value step) {
    return step.display().contains(sourceId);
  }

  void note(Outcome outcome) {
    if (finding == TargetReadLocks.Finding.WROTE) {
      return;
    }
    if (outcome instanceof Outcome.Done) {
      finding = TargetReadLocks.Finding.ONLY_READ;
    } else if (outcome instanceof Outcome.Failed || outcome instanceof Outcome.Aborted) {
      finding = TargetReadLocks.Finding.FAILED;
    }
  }

  /** A thread that the attempt has left behind takes no turn after this. */
  void release() {
    synchronized (this) {
      claimed = true;
      granted.countDown();
    }
    locks.release(claim, finding);
  }
}
