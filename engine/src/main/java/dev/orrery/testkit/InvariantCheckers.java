package dev.orrery.testkit;

import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.runtime.StateObserver;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A checker for each deployment of a simulation, from the moment that it is first heard of. */
final class InvariantCheckers implements StateObserver {
  private final MemoryStorage storage;
  private final boolean checkingReplay;
  private final int firstRow;
  private final Map<String, InvariantChecker> byKey = new LinkedHashMap<>();

  /** A key is a hash, and is asked for at every attempt. */
  private final Map<String, String> keysById = new HashMap<>();

  InvariantCheckers(MemoryStorage storage, boolean checkingReplay) {
    this(storage, checkingReplay, storage.rows().size());
  }

  private InvariantCheckers(MemoryStorage storage, boolean checkingReplay, int firstRow) {
    this.storage = storage;
    this.checkingReplay = checkingReplay;
    this.firstRow = firstRow;
  }

  /** A copy that goes on reading a fork of this one's store, taken at the same moment. */
  InvariantCheckers fork(MemoryStorage forked) {
    InvariantCheckers fork = new InvariantCheckers(forked, checkingReplay, firstRow);
    byKey.forEach((key, checker) -> fork.byKey.put(key, new InvariantChecker(checker, forked)));
    return fork;
  }

  /** Where the engine broke a promise, in any deployment. */
  List<String> violations() {
    return all().stream()
        .flatMap(each -> Stream.concat(each.violations().stream(), each.fault().stream()))
        .toList();
  }

  InvariantChecker of(String deploymentId) {
    return withKey(keysById.computeIfAbsent(deploymentId, StreamNames::ofDeployment));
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
