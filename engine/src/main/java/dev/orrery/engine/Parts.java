package dev.orrery.engine;

import dev.orrery.api.Refusal;
import dev.orrery.engine.operation.Runner;
import dev.orrery.engine.vault.KeySource;
import dev.orrery.engine.workflow.Workflows;
import dev.orrery.spi.storage.Storage;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;

/**
 * All that an engine takes from outside itself. Given the same parts and the same order of
 * messages, it writes the same history.
 *
 * @param executionIds gives a new id each time
 * @param blocking runs what reads or writes the storage
 * @param callbacks runs users' code, which may block or close the engine: workflows, and the
 *     continuations of callers' stages
 * @param eventsPerSnapshot the fewest events between two stored snapshots of a deployment
 */
public record Parts(
    Storage storage,
    KeySource masterKey,
    EngineSettings settings,
    Workflows workflows,
    Runner runner,
    ActorHost actors,
    Placement placement,
    InstantSource clock,
    Supplier<String> executionIds,
    Executor blocking,
    Executor callbacks,
    int eventsPerSnapshot,
    Probe probe) {

  /** Runs a task that may block, after a delay, unless the engine has closed by then. */
  void later(Duration delay, Runnable task) {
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
