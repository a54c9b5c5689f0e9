package dev.orrery.engine;

import dev.orrery.api.Cluster;
import dev.orrery.api.Refusal;
import dev.orrery.engine.activity.Watchers;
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
final class StorageWatch implements Storage.Listener, Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(StorageWatch.class);

  private final Parts parts;
  private final Watchers watchers;
  private final Consumer<Refusal> halt;
  private final CompletableFuture<Void> halted = new CompletableFuture<>();

  StorageWatch(Parts parts, Watchers watchers, Consumer<Refusal> halt) {
    this.parts = parts;
    this.watchers = watchers;
    this.halt = halt;
  }

  @Override
  public void waiting(Refusal cause) {
    watchers.allPaused(parts.clock().instant(), String.valueOf(cause.getMessage()));
  }

  @Override
  public void claimLost(Refusal cause) {
    LOG.error("The engine stops: {}", cause.getMessage());
    // Closing waits for the storage's thread, which this is.
    parts
        .callbacks()
        .execute(
            () -> {
              halt.accept(cause);
              halted.complete(null);
            });
  }

  @Override
  public CompletionStage<List<Node>> nodes() {
    return parts.placement().nodes();
  }

  @Override
  public CompletionStage<Void> whenDowned() {
    return parts.placement().whenDowned().acceptEither(halted, either -> {});
  }
}
