package dev.orrery.engine.service;

import dev.orrery.api.Cluster;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.spi.storage.Storage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells watchers that the storage is away, and halts an engine that has lost it. To its host, such
 * an engine is downed, whether or not it is in a cluster.
 */
public final class StorageMonitor implements Storage.Listener, Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(StorageMonitor.class);

  private final Placement placement;
  private final Executor callbacks;
  private final ActivityWatchers watchers;
  private final Consumer<Refusal> halt;
  private final CompletableFuture<Void> halted = new CompletableFuture<>();

  public StorageMonitor(
      Placement placement, ActivityWatchers watchers, Executor callbacks, Consumer<Refusal> halt) {
    this.placement = placement;
    this.callbacks = callbacks;
    this.watchers = watchers;
    this.halt = halt;
  }

  @Override
  public void waiting(Refusal cause) {
    watchers.allPaused(String.valueOf(cause.getMessage()));
  }

  @Override
  public void claimLost(Refusal cause) {
    LOG.error("The engine stops: {}", cause.getMessage());
    // Closing waits for the storage's thread, which this is.
    callbacks.execute(
        () -> {
          halt.accept(cause);
          halted.complete(null);
        });
  }

  @Override
  public CompletionStage<List<Node>> nodes() {
    return placement.nodes();
  }

  @Override
  public CompletionStage<Void> whenDowned() {
    return placement.whenDowned().acceptEither(halted, either -> {});
  }
}
