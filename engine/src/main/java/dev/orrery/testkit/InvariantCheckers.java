package dev.orrery.testkit;

import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.runtime.StateObserver;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A checker for each deployment of a simulation, from the moment that it is first heard of. */
final class InvariantCheckers implements StateObserver {
  private final MemoryStorage storage;
  private final boolean checkingReplay;
  private final int firstRow;
  private final Map<String, InvariantChecker> byKey = new LinkedHashMap<>();

  InvariantCheckers(MemoryStorage storage, boolean checkingReplay) {
    this.storage = storage;
    this.checkingReplay = checkingReplay;
    this.firstRow = storage.rows().size();
  }

  InvariantChecker of(String deploymentId) {
    return withKey(StreamNames.ofDeployment(deploymentId));
  }

  private InvariantChecker withKey(String key) {
    return byKey.computeIfAbsent(
        key, any -> new InvariantChecker(storage, key, firstRow, checkingReplay));
  }

  /** Of all that have journaled anything, deleted ones too, oldest first. */
  List<InvariantChecker> all() {
    return storage.deploymentKeys().stream().map(this::withKey).toList();
  }

  @Override
  public void instance(String stream, Instance live) {
    withKey(stream.substring(0, History.KEY_LENGTH))
        .instance(StreamNames.instanceOf(stream).orElseThrow(), live);
  }

  @Override
  public void deployment(Deployment live) {
    of(live.info().orElseThrow().id()).deployment(live);
  }
}
