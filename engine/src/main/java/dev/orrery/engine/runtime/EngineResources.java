package dev.orrery.engine.runtime;

import dev.orrery.api.Refusal;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.store.vault.MasterKeySource;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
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
public record EngineResources(
    Storage storage,
    MasterKeySource masterKey,
    EngineSettings settings,
    WorkflowRegistry workflows,
    AttemptRunner runner,
    ActorHost actors,
    Placement placement,
    InstantSource clock,
    Supplier<String> executionIds,
    Executor blocking,
    Executor callbacks,
    int eventsPerSnapshot,
    StateObserver observer) {

  /** Runs a task that may block, after a delay, unless the engine has closed by then. */
  public void later(Duration delay, Runnable task) {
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
