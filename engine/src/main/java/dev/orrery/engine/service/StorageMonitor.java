package dev.orrery.engine.service;

import dev.orrery.api.Cluster;
import dev.orrery.api.Refusal;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.runtime.EngineResources;
import dev.orrery.spi.storage.Storage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells watchers that the storage is away, and halts an engine that has lost it. To its host, such
 * an engine is downed, whether or not it is in a cluster.
 */
public final class StorageMonitor implements Storage.Listener, Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(StorageMonitor.class);

  private final EngineResources resources;
  private final ActivityWatchers watchers;
  private final Consumer<Refusal> halt;
  private final CompletableFuture<Void> halted = new CompletableFuture<>();

  public StorageMonitor(
      EngineResources resources, ActivityWatchers watchers, Consumer<Refusal> halt) {
    this.resources = resources;
    this.watchers = watchers;
    this.halt = halt;
  }

  @Override
  public void waiting(Refusal cause) {
    watchers.allPaused(resources.clock().instant(), String.valueOf(cause.getMessage()));
  }

  @Override
  public void claimLost(Refusal cause) {
    LOG.error("The engine stops: {}", cause.getMessage());
    // Closing waits for the storage's thread, which this is.
    resources
        .callbacks()
        .execute(
            () -> {
              halt.accept(cause);
              halted.complete(null);
            });
  }

  @Override
  public CompletionStage<List<Node>> nodes() {
    return resources.placement().nodes();
  }

  @Override
  public CompletionStage<Void> whenDowned() {
    return resources.placement().whenDowned().acceptEither(halted, either -> {});
  }
}
