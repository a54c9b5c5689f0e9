package dev.orrery.engine.runtime;

import dev.orrery.api.Refusal;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.apache.pekko.actor.typed.ActorSystem;

/** Runs tasks that may block, each after a delay, unless the engine has closed by then. */
public record DelayedTasks(ActorHost actors, Executor blocking) {
  public void after(Duration delay, Runnable task) {
    try {
      ActorSystem<?> system = actors.system();
      system
          .scheduler()
          .scheduleOnce(delay, () -> blocking.execute(task), system.executionContext());
    } catch (Refusal | IllegalStateException closing) {
      // Nobody waits any longer, and closing stores the last log lines itself.
    }
  }
}
