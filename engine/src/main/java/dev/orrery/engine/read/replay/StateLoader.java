package dev.orrery.engine.read.replay;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.read.replay.SnapshotCache.Recent;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The one way to a deployment's present state: its latest snapshot, and the events after that. Each
 * call asks the journal, so the answer is right whoever else has written. All but {@link #ended}
 * may block.
 */
public final class StateLoader {
  private final History history;
  private final ContentStore contents;
  private final StoredSnapshots snapshots;
  private final SnapshotCache cache = new SnapshotCache();

  private record Start(Recent recent, EventsAfterSnapshot tail) {}

  public StateLoader(History history, ContentStore contents, StoredSnapshots snapshots) {
    this.history = history;
    this.contents = contents;
    this.snapshots = snapshots;
  }

  /** Everything that is journaled now. */
  public DeploymentReplay of(String deploymentId) {
    return ArchivedMeanwhile.retrying(() -> replay(deploymentId));
  }

  private DeploymentReplay replay(String deploymentId) {
    String key = StreamNames.ofDeployment(deploymentId);
    Start start = start(deploymentId);
    EventsAfterSnapshot tail = start.tail();
    DeploymentReplay replay = tail.begin();
    Recent recent = tail.replayToEnd(replay).map(start.recent()::followedBy).orElse(start.recent());
    cache.advance(key, storedIfWorthIt(key, recent));
    return replay;
  }

  /** The deployment alone, which spares replaying its instances. */
  public Deployment deploymentOf(String deploymentId) {
    return ArchivedMeanwhile.retrying(() -> start(deploymentId).tail().own());
  }

  /** The deployment with this key at a version, if there is a snapshot from before that. */
  public Optional<Deployment> fromSnapshotAt(String key, long version) {
    return ArchivedMeanwhile.retrying(
        () -> {
          for (Supplier<Optional<ReplaySnapshot>> source : snapshotsOf(key)) {
            Optional<EventsAfterSnapshot> tail =
                source
                    .get()
                    .filter(snapshot -> snapshot.version() > 0 && snapshot.version() <= version)
                    .flatMap(
                        snapshot -> EventsAfterSnapshot.after(snapshot, history, contents, key));
            if (tail.isPresent()) {
              return Optional.of(tail.get().ownAt(version));
            }
          }
          return Optional.empty();
        });
  }

  /** The latest first. */
  private List<Supplier<Optional<ReplaySnapshot>>> snapshotsOf(String key) {
    return List.of(
        () -> cache.get(key).map(Recent::latest),
        () -> cache.get(key).map(Recent::earlier),
        () -> snapshots.get(key));
  }

  /** The deployment and one instance, from that instance's whole history. */
  public DeploymentReplay withOnly(String deploymentId, String instanceId) {
    Deployment deployment = deploymentOf(deploymentId);
    return HistoryStart.read(
        history,
        contents,
        StreamNames.ofDeployment(deploymentId),
        start -> {
          DeploymentReplay replay = start.replayOf(deployment, instanceId);
          history.readStream(
              StreamNames.ofInstance(deploymentId, instanceId),
              replay.versionOf(instanceId),
              row -> replay.apply(JournalEntry.read(row)));
          return replay;
        });
  }

  /** Where the deployment's history begins in this store. */
  public HistoryStart startOf(String deploymentId) {
    return HistoryStart.of(history, contents, StreamNames.ofDeployment(deploymentId));
  }

  /**
   * Adds the archived instances that a workflow has brought back. A snapshot has left them out, and
   * their actors would find no rows to recover from.
   */
  public void recallArchived(Deployment deployment, InstanceStates states) {
    if (deployment.executions() <= 1) {
      return;
    }
    List<String> unknown =
        contents.layout(deployment.topology()).instances().stream()
            .map(NodeInstance::id)
            .filter(id -> states.versioned(id).version() == 0)
            .toList();
    if (!unknown.isEmpty()) {
      HistoryStart start = startOf(deployment.id());
      unknown.stream()
          .filter(id -> start.instance(id).version() > 0)
          .forEach(id -> states.publish(id, start.instance(id)));
    }
  }

  /**
   * Adds the instances' progress in an execution that housekeeping has followed. An instance
   * remembers one execution only, so this replays the journal from before that one.
   */
  public void recallProgress(Execution execution, Deployment deployment, InstanceStates states) {
    int number = execution.number();
    if (number == deployment.executions()) {
      return;
    }
    Predicate<EventsAfterSnapshot> recall =
        tail -> {
          DeploymentReplay replay = tail.begin();
          if (replay.deployment().executions() >= number) {
            return false;
          }
          tail.replay(
              replay,
              entry -> {
                if (entry instanceof JournalEntry.OfInstance own
                    && own.event().step().execution() == number) {
                  SegmentId segment = own.event().step().segmentId();
                  states.recall(
                      own.instanceId(),
                      segment,
                      replay.instance(own.instanceId()).progressIn(segment));
                }
              });
          return true;
        };
    if (!ArchivedMeanwhile.retrying(() -> reachBack(deployment.id(), recall))) {
      throw startOf(deployment.id()).archived(execution.id());
    }
  }

  /** Passes on the rows after the deployment's last seal. */
  public void readUnsealed(String deploymentId, Consumer<JournalRow> reader) {
    String key = StreamNames.ofDeployment(deploymentId);
    history.readDeployment(key, start(deploymentId).tail().lastSeal(), reader);
  }

  /** Takes the states that an execution's seal has just closed, so that nobody replays it. */
  public void ended(Deployment sealed, InstanceStates states) {
    String key = StreamNames.ofDeployment(sealed.id());
    ReplaySnapshot snapshot = new ReplaySnapshot(sealed, states.copy());
    cache.get(key).ifPresent(was -> cache.advance(key, was.followedBy(snapshot)));
  }

  /**
   * Offers ever longer tails, and last the whole history, until one is enough, and says if one was.
   */
  public boolean reachBack(String deploymentId, Predicate<EventsAfterSnapshot> enough) {
    String key = StreamNames.ofDeployment(deploymentId);
    long tried = Long.MAX_VALUE;
    for (Supplier<Optional<ReplaySnapshot>> source : snapshotsOf(key)) {
      Optional<ReplaySnapshot> snapshot = source.get();
      if (snapshot.isPresent() && snapshot.get().version() < tried) {
        tried = snapshot.get().version();
        if (EventsAfterSnapshot.after(snapshot.get(), history, contents, key)
            .filter(enough)
            .isPresent()) {
          return true;
        }
      }
    }
    return enough.test(EventsAfterSnapshot.whole(history, contents, deploymentId));
  }

  private Start start(String deploymentId) {
    String key = StreamNames.ofDeployment(deploymentId);
    return cache
        .get(key)
        .flatMap(recent -> startAt(recent, key))
        .orElseGet(() -> load(deploymentId, key));
  }

  private Start load(String deploymentId, String key) {
    cache.forget(key);
    Start start =
        snapshots
            .get(key)
            .flatMap(stored -> startAt(new Recent(stored, stored, 0), key))
            .orElseGet(
                () -> {
                  EventsAfterSnapshot all =
                      EventsAfterSnapshot.whole(history, contents, deploymentId);
                  return new Start(new Recent(all.snapshot(), all.snapshot(), 0), all);
                });
    cache.advance(key, start.recent());
    return start;
  }

  private Optional<Start> startAt(Recent recent, String key) {
    return EventsAfterSnapshot.after(recent.latest(), history, contents, key)
        .map(tail -> new Start(recent, tail));
  }

  private Recent storedIfWorthIt(String key, Recent recent) {
    ReplaySnapshot latest = recent.latest();
    if (!snapshots.isWorthStoring(latest, recent.unstored())) {
      return recent;
    }
    Layout layout = contents.layout(latest.deployment().topology());
    ReplaySnapshot lean = latest.keeping(id -> layout.find(id).isPresent());
    snapshots.putLater(key, lean);
    return recent.storedAs(lean);
  }
}
