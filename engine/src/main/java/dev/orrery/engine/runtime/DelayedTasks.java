package dev.orrery.engine.runtime;

import dev.orrery.api.Refusal;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.pekko.actor.typed.ActorSystem;

/** Runs tasks that may block, each after a delay, unless the engine has closed by then. */
public record DelayedTasks(ActorHost actors, Executor blocking) {
  public void after(Duration delay, Runnable task) {
    try {
      ActorSystem<?> system = actors.system();
      system
          .scheduler()
          .scheduleOnce(delay, () -> runUnlessClosed(task), system.executionContext());
    } catch (Refusal | IllegalStateException closing) {
      // Nobody waits any longer, and closing stores the last log lines itself.
    }
  }

  private void runUnlessClosed(Runnable task) {
    try {
      blocking.execute(task);
    } catch (RejectedExecutionException closed) {
      // An embedder's actor system, and so its timers, can outlive the engine.
    }
  }
}
