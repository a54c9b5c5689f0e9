package dev.orrery.engine.simulation;

import com.typesafe.config.Config;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import org.apache.pekko.actor.AbstractScheduler;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.Scheduler;
import org.apache.pekko.event.LoggingAdapter;
import scala.concurrent.ExecutionContext;
import scala.concurrent.duration.FiniteDuration;

/**
 * Pekko's scheduler on virtual time. It owns the system's {@link EventLoop}, because the scheduler
 * is the first thing that Pekko makes and is handed to all the rest.
 */
public final class LoopScheduler extends AbstractScheduler {
  private final EventLoop loop = new EventLoop();

  /** Called by Pekko. */
  public LoopScheduler(Config config, LoggingAdapter log, ThreadFactory threads) {}

  static EventLoop loopOf(Scheduler scheduler) {
    return ((LoopScheduler) scheduler).loop;
  }

  @Override
  public Cancellable scheduleOnce(FiniteDuration delay, Runnable task, ExecutionContext context) {
    Timer timer = new Timer();
    timer.set(delay, task);
    return timer;
  }

  @Override
  @SuppressWarnings("deprecation") // Pekko deprecates calling it, and still requires it.
  public Cancellable schedule(
      FiniteDuration first, FiniteDuration interval, Runnable task, ExecutionContext context) {
    Timer timer = new Timer();
    timer.repeat(first, interval, task);
    return timer;
  }

  @Override
  public double maxFrequency() {
    return 1000;
  }

  private final class Timer implements Cancellable {
    private Runnable unset = () -> {};
    private boolean cancelled;

    void set(FiniteDuration delay, Runnable task) {
      unset =
          loop.after(
              Duration.ofNanos(delay.toNanos()),
              () -> {
                if (!cancelled) {
                  task.run();
                }
              });
    }

    void repeat(FiniteDuration first, FiniteDuration interval, Runnable task) {
      set(
          first,
          () -> {
            repeat(interval, interval, task);
            task.run();
          });
    }

    @Override
    public boolean cancel() {
      boolean first = !cancelled;
      cancelled = true;
      unset.run();
      return first;
    }

    @Override
    public boolean isCancelled() {
      return cancelled;
    }
  }
}
