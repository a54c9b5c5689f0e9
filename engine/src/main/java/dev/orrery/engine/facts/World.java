package dev.orrery.engine.facts;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.replay.Replay;
import dev.orrery.engine.replay.Replays;
import dev.orrery.engine.replay.SnapshotShelf;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Storage;
import java.util.List;
import java.util.function.Supplier;

/**
 * The one way from a deployment's functions to what lies outside its topology. Nothing is read
 * until a function asks, and then it may block.
 *
 * @param simulated whether what the store lacks reads as its own name, in place of an error
 */
public record World(Catalog catalog, Replays replays, Archive archive, boolean simulated) {
  /** What a simulation has left in its store. Reading it stores nothing. */
  public static World ofSimulated(Storage storage) {
    Archive archive = new Archive(storage.blobs());
    SnapshotShelf shelf = new SnapshotShelf(storage.snapshots(), Runnable::run, Integer.MAX_VALUE);
    return new World(
        storage.catalog(), new Replays(storage.history(), archive, shelf), archive, true);
  }

  /**
   * All that the deployment's functions may ask.
   *
   * @param instances is asked for runtime properties only
   */
  public RuntimeFacts factsOf(String deploymentId, RuntimeFacts instances) {
    return factsOf(
        () -> catalog.deployment(deploymentId).orElseThrow(() -> Deployment.missing(deploymentId)),
        instances);
  }

  public RuntimeFacts factsOf(Replay replay) {
    return factsOf(replay::info, replay.view());
  }

  RuntimeFacts factsOf(Supplier<DeploymentInfo> deployment, RuntimeFacts instances) {
    return new LiveFacts(this, deployment, instances, List.of());
  }
}
