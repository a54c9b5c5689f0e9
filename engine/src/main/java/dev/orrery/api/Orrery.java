package dev.orrery.api;

import com.typesafe.config.Config;
import dev.orrery.api.audit.Audit;
import dev.orrery.engine.EngineBuilder;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.workflow.Workflow;
import java.nio.file.Path;
import java.util.ServiceLoader;
import java.util.concurrent.CompletionStage;

/**
 * An orchestration engine. No call blocks; a stage that fails for a known reason fails with a
 * {@link Refusal}.
 */
public interface Orrery extends AutoCloseable {
  static Builder builder() {
    return new EngineBuilder();
  }

  Blueprints blueprints();

  Deployments deployments();

  Executions executions();

  Activities activities();

  Secrets secrets();

  /** A deployment's history, also after it was deleted. It can be used until the engine closes. */
  CompletionStage<Audit> audit(String deploymentId);

  /**
   * Starts the actor system in the background. The first change does that anyway, and reading needs
   * no actors, so this only lets the start overlap with other work.
   */
  CompletionStage<Void> warmUp();

  /**
   * Ends running operations, stops the actors and closes the storage. What was running is left as a
   * crash would leave it, and {@link Executions#drive} carries it on.
   */
  @Override
  void close();

  /** Puts an engine together. */
  interface Builder {
    /** Where the engine keeps everything. Required; the engine closes it. */
    Builder storage(Storage storage);

    /** Settings under {@code orrery}, which override the defaults. */
    Builder config(Config config);

    /**
     * The file with the master key, in place of {@code orrery.key} in the data folder. It is read
     * when a secret or a sensitive value first needs it, and made then if the store has never had a
     * key.
     */
    Builder keyFile(Path file);

    /** Adds a plugin, in place of any of its name that {@link ServiceLoader} finds. */
    Builder plugin(Plugin plugin);

    /** Adds a workflow, in place of any other of its name. */
    Builder workflow(Workflow workflow);

    Orrery build();
  }
}
