package dev.orrery.api;

import com.typesafe.config.Config;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.StoreVerification;
import dev.orrery.api.feed.Feed;
import dev.orrery.api.list.Lists;
import dev.orrery.api.notification.ExecutionObserver;
import dev.orrery.api.notification.Webhooks;
import dev.orrery.api.schedule.Schedules;
import dev.orrery.engine.EngineBuilder;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.workflow.Workflow;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.typed.ActorSystem;

/**
 * An orchestration engine. No call blocks; a stage that fails for a known reason fails with a
 * {@link Refusal}.
 */
public interface Orrery extends AutoCloseable {
  static Builder builder() {
    return new EngineBuilder();
  }

  /**
   * The same engine, with every request made in this name, whatever other name a request holds.
   * Closing it closes the engine.
   */
  default Orrery as(Requester requester) {
    throw new UnsupportedOperationException("this engine takes names only with each request");
  }

  /** The same, with no reason and no idempotency key. */
  default Orrery as(String user) {
    return as(Requester.named(user));
  }

  Blueprints blueprints();

  Deployments deployments();

  Executions executions();

  Activities activities();

  /**
   * All that happens in the store, as one stream.
   *
   * @throws Refusal if its storage has no {@link Storage#journal}
   */
  default Feed feed() {
    throw Refusal.unsupported("this engine has no feed");
  }

  /** Pages of deployments, executions, nodes, instances and events, with filters and sorts. */
  default Lists lists() {
    throw Refusal.unsupported("this engine has no paged lists");
  }

  Secrets secrets();

  /** The URLs that are told what happens. */
  default Webhooks webhooks() {
    throw Refusal.unsupported("this engine has no webhooks");
  }

  /** Tells an observer of this process's executions, until the watch is closed. */
  default Activities.Watch observe(ExecutionObserver observer) {
    throw Refusal.unsupported("this engine cannot be observed");
  }

  Schedules schedules();

  Plugins plugins();

  Cluster cluster();

  /** The storage that it was built on, for a server on this engine. The engine closes it. */
  default Storage storage() {
    throw Refusal.unsupported("this engine does not give out its storage");
  }

  /** The settings that it was built with, without the defaults. */
  default Config config() {
    throw Refusal.unsupported("this engine does not give out its settings");
  }

  /** The plugins and workflows that this engine has from jars or from its builder. */
  default Extensions extensions() {
    return Extensions.NONE;
  }

  /** A deployment's history, also after it was deleted. It can be used until the engine closes. */
  CompletionStage<Audit> audit(String deploymentId);

  /** See {@link StoreVerification#of}. */
  default CompletionStage<StoreVerification> verifyAll(Optional<Digest> expected) {
    return CompletableFuture.failedStage(
        Refusal.unsupported("this engine cannot verify its store as a whole"));
  }

  /**
   * Starts the actor system in the background. The first change does that anyway, and reading needs
   * no actors, so this only lets the start overlap with other work.
   */
  CompletionStage<Void> warmUp();

  /**
   * A node of a cluster first lets its operations end, and hands its deployments on. Then it ends
   * running operations, stops the actors and closes the storage. What was running is left as a
   * crash would leave it, and the next engine on that storage carries it on.
   */
  @Override
  void close();

  /** Puts an engine together. */
  interface Builder {
    /** Where the engine keeps everything. Required; the engine closes it. */
    Builder storage(Storage storage);

    /**
     * Runs the engine's actors in the application's own system, whose settings stay as they are,
     * and which {@link Orrery#close} leaves running. Without one, the engine starts its own.
     */
    Builder actorSystem(ActorSystem<?> system);

    /**
     * Whether the engine works by itself, as it does unless told otherwise: it carries on at once
     * all that a crash or a close cut off, starts schedules, and removes old log lines. If not, an
     * execution goes on only when it is {@linkplain Executions#drive driven}.
     */
    Builder autonomous(boolean wanted);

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

    /**
     * Adds jars that are loaded already, in place of those in {@code orrery.extensions.folder}. The
     * engine closes them.
     */
    default Builder extensions(Extensions loaded) {
      throw new UnsupportedOperationException("this builder takes no extensions");
    }

    Orrery build();
  }
}
