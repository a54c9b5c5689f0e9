package dev.orrery.engine.revision;

import dev.orrery.api.Caller;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Digest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.api.SecretUser;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.ChangedSecrets;
import dev.orrery.spi.storage.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the deployments that read a secret, and marks their instances. Every call may block. */
public record SecretUsage(
    Catalog catalog,
    StateLoader stateLoader,
    ContentStore contents,
    FunctionEnvironment functions,
    SecretMarks marks) {
  private static final Logger LOG = LoggerFactory.getLogger(SecretUsage.class);

  /**
   * One deployment's reads of the secret.
   *
   * @param reads by topology: the present one, and each that a live instance was made under
   */
  private record Reader(String id, Map<Digest, SecretReads> reads, SortedSet<String> nodeIds) {}

  /** What was marked, at a version of the deployment's stream. The same is not written twice. */
  private record Marked(Set<String> instanceIds, long version) {}

  public List<SecretUser> usersOf(String secret) {
    return readersOf(secret).stream()
        .map(
            reader -> {
              ChangedSecrets changed = marks.of(reader.id(), stateLoader.of(reader.id())::instance);
              return new SecretUser(
                  reader.id(),
                  List.copyOf(reader.nodeIds()),
                  changed.byInstance().keySet().stream()
                      .filter(id -> changed.of(id).contains(secret))
                      .sorted()
                      .toList());
            })
        .toList();
  }

  /**
   * Replaces or deletes a secret by running the change.
   *
   * @param writers the instances whose operations ask, which must not make themselves stale
   */
  public void around(String secret, Set<Caller> writers, Runnable change) {
    Optional<Digest> version = marks.versionOf(secret);
    List<Reader> readers = readersOf(secret);
    // Before, in case of a crash; and after, when it is known whose part of the value changed.
    Map<String, Marked> written = new HashMap<>();
    Consumer<Function<SecretReads, Map<String, InstanceState>>> pass =
        firstUses -> {
          for (Reader each : readers) {
            DeploymentReplay replay = stateLoader.of(each.id());
            if (version.isPresent() && replay.deployment().exists()) {
              Marked marked =
                  new Marked(
                      madeWith(each, firstUses, replay, writers),
                      replay.deployment().head().version());
              if (!marked.equals(written.put(each.id(), marked))
                  || replay.deployment().unfinished().isPresent()) {
                marks.leaving(secret, version.get(), replay, marked.instanceIds());
              }
            }
          }
        };
    pass.accept(SecretReads::firstUses);
    change.run();
    pass.accept(SecretReads::firstUsesOfChanged);
  }

  private Set<String> madeWith(
      Reader reader,
      Function<SecretReads, Map<String, InstanceState>> firstUses,
      DeploymentReplay replay,
      Set<Caller> writers) {
    Digest present = replay.deployment().topology();
    Map<Digest, Map<String, InstanceState>> uses = new HashMap<>();
    reader.reads().forEach((topology, reads) -> uses.put(topology, firstUses.apply(reads)));
    // A running execution may have changed the topology since the reads were found.
    Map<String, InstanceState> ofAny = new HashMap<>();
    uses.values().forEach(ofAny::putAll);
    Set<String> marked = new HashSet<>();
    for (NodeInstance each : contents.layout(present).instances()) {
      Instance instance = replay.instance(each.id());
      InstanceState first =
          uses.getOrDefault(topologyOf(instance, present), ofAny).get(each.nodeId());
      boolean running =
          instance.progress().values().stream()
              .anyMatch(it -> it.status() instanceof SegmentProgress.Running);
      if (first != null
          && !(running && writers.contains(new Caller(reader.id(), each.id())))
          && reachedBy(instance.state(), running).compareTo(first) >= 0) {
        marked.add(each.id());
      }
    }
    return marked;
  }

  /**
   * How much of its install has read its values. What has failed, or is stopped, reads them again.
   */
  private static InstanceState reachedBy(InstanceState state, boolean running) {
    return switch (state) {
      case CREATING -> running ? InstanceState.CREATED : state;
      case CONFIGURING -> running ? InstanceState.CONFIGURED : state;
      case STARTING -> running ? InstanceState.STARTED : state;
      case STOPPING, STOPPED -> InstanceState.CONFIGURED;
      case DELETING, DELETED -> InstanceState.UNINITIALIZED;
      default -> state;
    };
  }

  private static Digest topologyOf(Instance instance, Digest present) {
    return RevisionReader.madeUnder(instance).map(PlanRevision::topology).orElse(present);
  }

  /** One damaged deployment must not keep a secret from being replaced. */
  private List<Reader> readersOf(String secret) {
    List<Reader> readers = new ArrayList<>();
    for (DeploymentSummary each : catalog.summaries()) {
      try {
        readerOf(secret, each).ifPresent(readers::add);
      } catch (Refusal e) {
        if (e.reason() != Refusal.Reason.DAMAGED) {
          throw e;
        }
        LOG.warn(
            "It is not known whether '{}' reads the secret '{}': {}",
            each.info().id(),
            secret,
            e.getMessage());
      }
    }
    return readers;
  }

  private Optional<Reader> readerOf(String secret, DeploymentSummary summary) {
    String id = summary.info().id();
    if (!mayRead(secret, summary.topology())
        && stateLoader.deploymentOf(id).history().all().size() <= 1) {
      return Optional.empty();
    }
    DeploymentReplay replay = stateLoader.of(id);
    if (!replay.deployment().exists()) {
      return Optional.empty();
    }
    Digest present = replay.deployment().topology();
    Layout layout = contents.layout(present);
    Map<Digest, SecretReads> reads = new HashMap<>();
    SortedSet<String> nodeIds = new TreeSet<>();
    for (NodeInstance each : layout.instances()) {
      for (Digest topology : List.of(present, topologyOf(replay.instance(each.id()), present))) {
        if (reads
            .computeIfAbsent(
                topology,
                any -> new SecretReads(secret, contents.layout(topology), functions, replay))
            .isReadBy(each.nodeId())) {
          nodeIds.add(each.nodeId());
        }
      }
    }
    return nodeIds.isEmpty() && !OutsideReads.secretsIn(layout.plan()).contains(secret)
        ? Optional.empty()
        : Optional.of(new Reader(id, reads, nodeIds));
  }

  private boolean mayRead(String secret, Digest topology) {
    return OutsideReads.mayReadSecret(contents.layout(topology).topology(), secret);
  }
}
