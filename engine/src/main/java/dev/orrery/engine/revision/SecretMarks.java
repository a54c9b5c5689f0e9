package dev.orrery.engine.revision;

import dev.orrery.api.Digest;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.workflow.ChangedSecrets;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import dev.orrery.spi.storage.Safe;
import dev.orrery.spi.storage.Storage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Which instances were made with a value that a secret no longer has. A secret changes outside any
 * execution, so the marks are documents and not events. Every call may block.
 */
public final class SecretMarks {
  /**
   * A mark lapses when its instance is installed anew, or notes that it has taken the change.
   *
   * @param was names the value that the instances have, if that is known
   * @param lives by instance id, its {@link Instance#life}
   */
  record Mark(String secret, Optional<Digest> was, long change, SortedMap<String, Integer> lives) {
    boolean holdsFor(String instanceId, Instance instance) {
      return Integer.valueOf(instance.life()).equals(lives.get(instanceId))
          && ChangedSecrets.lastAppliedIn(instance.systemProperties()) < change;
    }

    SortedMap<String, Integer> holdingIn(InstanceStates states) {
      SortedMap<String, Integer> holding = new TreeMap<>(lives);
      holding.keySet().removeIf(id -> !holdsFor(id, states.of(id)));
      return holding;
    }
  }

  record DeploymentMarks(String deploymentId, long changes, List<Mark> marks) {}

  private final Safe safe;
  private final boolean simulated;
  private final Register<DeploymentMarks> stored;
  private final StampedCache<DeploymentMarks> parsed = new StampedCache<>();

  /** Those of a simulation hold without the secrets, which are never copied into one. */
  public SecretMarks(Storage storage, boolean simulated) {
    this.simulated = simulated;
    safe = storage.safe();
    stored =
        new Register<>(
            storage.documents(),
            "secret-marks",
            DeploymentMarks.class,
            DeploymentMarks::deploymentId,
            each -> Optional.of(each.deploymentId()));
  }

  /** Equal values have equal ciphertexts, and nobody can try a guess without the master key. */
  Optional<Digest> versionOf(String secret) {
    return safe.secret(secret)
        .map(found -> Digest.of(found.encrypted().getBytes(StandardCharsets.UTF_8)));
  }

  /** A secret that is gone, or has its old value again, has not changed. */
  public ChangedSecrets of(String deploymentId, Function<String, Instance> instances) {
    DeploymentMarks all = stored.get(deploymentId).orElse(null);
    if (all == null) {
      return ChangedSecrets.NONE;
    }
    return changedIn(all, mark -> mark.lives().keySet(), instances, this::versionOf);
  }

  /**
   * The same for some instances of many deployments, by deployment. One with no marks is left out.
   */
  Map<String, ChangedSecrets> ofSome(Map<String, Map<String, Instance>> byDeployment) {
    Map<String, Optional<Digest>> versions = new HashMap<>();
    Map<String, ChangedSecrets> changed = new HashMap<>();
    for (Documents.Document each :
        stored.documents().getAll(stored.kind(), List.copyOf(byDeployment.keySet()))) {
      Map<String, Instance> instances = byDeployment.getOrDefault(each.id(), Map.of());
      changed.put(
          each.id(),
          changedIn(
              parsed.get(
                  each.id(),
                  each.json(),
                  () -> StoredJson.read(each.json(), DeploymentMarks.class)),
              any -> instances.keySet(),
              id -> instances.getOrDefault(id, Instance.NEW),
              secret -> versions.computeIfAbsent(secret, this::versionOf)));
    }
    return changed;
  }

  private ChangedSecrets changedIn(
      DeploymentMarks all,
      Function<Mark, Set<String>> candidates,
      Function<String, Instance> instances,
      Function<String, Optional<Digest>> versions) {
    Map<String, List<String>> byInstance = new HashMap<>();
    for (Mark mark : all.marks()) {
      List<String> holding =
          candidates.apply(mark).stream()
              .filter(id -> mark.holdsFor(id, instances.apply(id)))
              .toList();
      Optional<Digest> present =
          holding.isEmpty() ? Optional.empty() : versions.apply(mark.secret());
      if (present.isPresent() ? !present.equals(mark.was()) : simulated) {
        holding.forEach(
            id -> byInstance.computeIfAbsent(id, any -> new ArrayList<>()).add(mark.secret()));
      }
    }
    return new ChangedSecrets(all.changes(), byInstance);
  }

  /**
   * Notes that a secret leaves this version. It replaces an earlier note of the same.
   *
   * @param instanceIds those that it matters to. One that is stale already keeps its older version
   */
  void leaving(String secret, Digest version, DeploymentReplay replay, Set<String> instanceIds) {
    String id = replay.deployment().id();
    if (!instanceIds.isEmpty() && stored.get(id).isEmpty()) {
      stored.add(new DeploymentMarks(id, 0, List.of()));
    }
    InstanceStates states = replay.states();
    // A running update may have given the marked instances this version already.
    boolean idle = replay.deployment().unfinished().isEmpty();
    var unused =
        stored.change(
            id,
            before -> {
              long change = before.changes() + 1;
              SortedMap<String, Integer> fresh = new TreeMap<>();
              instanceIds.forEach(each -> fresh.put(each, states.of(each).life()));
              List<Mark> marks = new ArrayList<>();
              for (Mark mark : before.marks()) {
                SortedMap<String, Integer> holding = mark.holdingIn(states);
                if (!mark.secret().equals(secret)) {
                  marks.add(new Mark(mark.secret(), mark.was(), mark.change(), holding));
                } else if (!mark.was().equals(Optional.of(version))) {
                  marks.add(new Mark(secret, mark.was().filter(any -> idle), change, holding));
                  fresh.keySet().removeAll(holding.keySet());
                }
              }
              marks.add(new Mark(secret, Optional.of(version), change, fresh));
              marks.removeIf(mark -> mark.lives().isEmpty());
              return new DeploymentMarks(id, change, marks);
            });
  }

  /** Gives a copy of a deployment the marks that the original has, by instance id. */
  public void restore(DeploymentReplay copy, Map<String, List<String>> changedSecrets) {
    long change = 1;
    Map<String, SortedMap<String, Integer>> lives = new TreeMap<>();
    for (Map.Entry<String, List<String>> each : changedSecrets.entrySet()) {
      Instance instance = copy.instance(each.getKey());
      change = Math.max(change, ChangedSecrets.lastAppliedIn(instance.systemProperties()) + 1);
      for (String secret : each.getValue()) {
        lives.computeIfAbsent(secret, any -> new TreeMap<>()).put(each.getKey(), instance.life());
      }
    }
    List<Mark> marks = new ArrayList<>();
    for (Map.Entry<String, SortedMap<String, Integer>> each : lives.entrySet()) {
      marks.add(new Mark(each.getKey(), Optional.empty(), change, each.getValue()));
    }
    stored.add(new DeploymentMarks(copy.deployment().id(), change, marks));
  }
}
