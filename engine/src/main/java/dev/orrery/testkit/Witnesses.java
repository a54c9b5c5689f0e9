package dev.orrery.testkit;

import dev.orrery.engine.Probe;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.Instance;
import dev.orrery.engine.journal.Streams;
import dev.orrery.engine.virtual.MemoryStorage;
import dev.orrery.spi.storage.History;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A witness for each deployment of a simulation, from the moment that it is first heard of. */
final class Witnesses implements Probe {
  private final MemoryStorage storage;
  private final boolean checkingReplay;
  private final int firstRow;
  private final Map<String, Witness> byKey = new LinkedHashMap<>();

  Witnesses(MemoryStorage storage, boolean checkingReplay) {
    this.storage = storage;
    this.checkingReplay = checkingReplay;
    this.firstRow = storage.rows().size();
  }

  Witness of(String deploymentId) {
    return withKey(Streams.ofDeployment(deploymentId));
  }

  private Witness withKey(String key) {
    return byKey.computeIfAbsent(key, any -> new Witness(storage, key, firstRow, checkingReplay));
  }

  /** Of all that have journaled anything, deleted ones too, oldest first. */
  List<Witness> all() {
    return storage.deploymentKeys().stream().map(this::withKey).toList();
  }

  @Override
  public void instance(String stream, Instance live) {
    withKey(stream.substring(0, History.KEY_LENGTH))
        .instance(Streams.instanceOf(stream).orElseThrow(), live);
  }

  @Override
  public void deployment(Deployment live) {
    of(live.info().orElseThrow().id()).deployment(live);
  }
}
