package dev.orrery.app.cli.session.progress;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.InstanceState;
import dev.orrery.api.LogLevel;
import dev.orrery.api.Orrery;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.ActivityLines;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Shows what happens in some deployments. The engine's threads only note it down; the command's own
 * thread prints, ten times a second, so a slow terminal never holds up an operation.
 */
final class ProgressDisplay implements AutoCloseable {
  private static final Duration FRAME = Duration.ofMillis(100);
  private static final int LONGEST_BACKLOG = 100_000;

  private final CliSession session;
  private final Optional<StatusBoard> board;
  private final List<Activities.Watch> watches = new ArrayList<>();
  private final BlockingQueue<Activity> backlog = new LinkedBlockingQueue<>(LONGEST_BACKLOG);
  private final AtomicLong dropped = new AtomicLong();

  ProgressDisplay(CliSession session, List<String> deploymentIds) {
    this.session = session;
    this.board =
        session.terminal().isTerminal() ? Optional.of(new StatusBoard()) : Optional.empty();
    Orrery engine = session.engine();
    Consumer<Activity> listener = this::note;
    for (String id : deploymentIds) {
      board.ifPresent(live -> live.add(session.await(engine.deployments().instances(id))));
      watches.add(engine.activities().watchWithEffects(id, listener));
    }
  }

  /** Returns when the work is done, however it ends, when the condition holds, or at a signal. */
  void showUntil(CompletableFuture<?> work, BooleanSupplier condition) {
    CountDownLatch done = new CountDownLatch(1);
    var unused = work.whenComplete((result, failure) -> done.countDown());
    try {
      while (!done.await(FRAME.toMillis(), TimeUnit.MILLISECONDS)
          && !session.isInterrupted()
          && !condition.getAsBoolean()) {
        session.terminal().show(newLines(), board.map(StatusBoard::status).orElse(List.of()));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void note(Activity activity) {
    board.ifPresent(live -> live.update(activity));
    if (isWorthALine(activity) && !backlog.offer(activity)) {
      dropped.incrementAndGet();
    }
  }

  private boolean isWorthALine(Activity activity) {
    if (session.debug()) {
      return true;
    }
    if (activity.level() == LogLevel.DEBUG) {
      return false;
    }
    if (activity.state().isPresent()) {
      InstanceState state = activity.state().get();
      return board.isEmpty() && (state == InstanceState.STARTED || state == InstanceState.DELETED);
    }
    return board.isEmpty() || !ActivityLines.startsAttempt(activity);
  }

  private List<String> newLines() {
    List<Activity> fresh = new ArrayList<>();
    backlog.drainTo(fresh);
    List<String> lines = new ArrayList<>(fresh.stream().map(ActivityLines::withTime).toList());
    long missed = dropped.getAndSet(0);
    if (missed > 0) {
      lines.add(missed + " lines came too fast to show; 'events list' has them");
    }
    return lines;
  }

  @Override
  public void close() {
    watches.forEach(Activities.Watch::close);
    List<String> lines = newLines();
    board.ifPresent(live -> lines.add(live.summary()));
    session.terminal().show(lines, List.of());
  }
}
