package dev.orrery.engine.read.replay;

import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.store.journal.Versioned;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What a deployment has journaled after a snapshot. */
public final class EventsAfterSnapshot {
  private static final String SEAL = EventCodec.nameOf(DeploymentEvent.Sealed.class);

  private final History history;
  private final ContentStore contents;
  private final String key;
  private final ReplaySnapshot snapshot;
  private boolean found;
  private long firstSequence;
  private long start;
  private long lastSeal;
  private long lastPosition;

  private EventsAfterSnapshot(
      History history, ContentStore contents, String key, ReplaySnapshot snapshot) {
    this.contents = contents;
    this.history = history;
    this.key = key;
    this.snapshot = snapshot;
  }

  /** All that the deployment has journaled, but for what is archived. */
  public static EventsAfterSnapshot whole(
      History history, ContentStore contents, String deploymentId) {
    String key = StreamNames.ofDeployment(deploymentId);
    return surveyed(HistoryStart.of(history, contents, key).snapshot(), history, contents, key);
  }

  /** None unless the snapshot's seal is in the journal, which proves it to be of this history. */
  static Optional<EventsAfterSnapshot> after(
      ReplaySnapshot snapshot, History history, ContentStore contents, String key) {
    EventsAfterSnapshot tail = surveyed(snapshot, history, contents, key);
    boolean isFirst = snapshot.version() == 0 && tail.firstSequence <= 1;
    return tail.found || isFirst ? Optional.of(tail) : Optional.empty();
  }

  private static EventsAfterSnapshot surveyed(
      ReplaySnapshot snapshot, History history, ContentStore contents, String key) {
    EventsAfterSnapshot tail = new EventsAfterSnapshot(history, contents, key, snapshot);
    history.readStream(key, Math.max(0, snapshot.version() - 1), tail::survey);
    return tail;
  }

  ReplaySnapshot snapshot() {
    return snapshot;
  }

  private void survey(JournalRow row) {
    firstSequence = firstSequence == 0 ? row.sequence() : firstSequence;
    lastPosition = row.position();
    if (row.type().equals(SEAL)) {
      lastSeal = row.position();
      if (row.sequence() == snapshot.version()) {
        start = row.position();
        found =
            entryOf(row).event() instanceof DeploymentEvent.Sealed seal
                && snapshot.deployment().head().seal().equals(Optional.of(seal.digest()));
      }
    }
  }

  /** The position of the latest seal, or 0. */
  long lastSeal() {
    return lastSeal;
  }

  /** The state before the tail. */
  public DeploymentReplay begin() {
    return new DeploymentReplay(snapshot);
  }

  /** Applies each entry to what {@link #begin} gave, and then passes it on. */
  public void replay(DeploymentReplay replay, Consumer<JournalEntry> reader) {
    // Instances write only in an execution, which the deployment's own stream would show.
    if (lastPosition > start) {
      guarded(
          () ->
              history.readDeployment(
                  key,
                  start,
                  row -> {
                    JournalEntry entry = entryOf(row);
                    if (entry instanceof JournalEntry.OfInstance own) {
                      recall(own, replay);
                    }
                    replay.apply(entry);
                    reader.accept(entry);
                  }));
    }
  }

  /** Applies each entry, and gives the snapshot as of the last seal among them. */
  Optional<ReplaySnapshot> replayToEnd(DeploymentReplay replay) {
    List<ReplaySnapshot> passed = new ArrayList<>();
    replay(
        replay,
        entry -> {
          if (entry.row().position() == lastSeal) {
            passed.add(replay.snapshot());
          }
        });
    return passed.stream().findFirst();
  }

  /** A workflow may bring back an instance that the snapshot has left out. */
  private void recall(JournalEntry.OfInstance next, DeploymentReplay replay) {
    long sequence = next.row().sequence();
    if (sequence > 1 && replay.versionOf(next.instanceId()) == 0) {
      Versioned<Instance> first =
          HistoryStart.of(history, contents, key).instance(next.instanceId());
      replay.recall(next.instanceId(), first);
      history.readStream(
          next.row().stream(),
          first.version(),
          row -> {
            if (row.sequence() < sequence) {
              replay.apply(entryOf(row));
            }
          });
    }
  }

  /** The deployment alone, from its own events. */
  Deployment own() {
    return ownAt(Long.MAX_VALUE);
  }

  /** The same, as it was at a version that is not before the snapshot's. */
  Deployment ownAt(long version) {
    DeploymentReplay replay =
        new DeploymentReplay(
            new ReplaySnapshot(snapshot.deployment(), ReplaySnapshot.NONE.instances()));
    if (lastPosition > start) {
      guarded(
          () ->
              history.readStream(
                  key,
                  snapshot.version(),
                  row -> {
                    if (row.sequence() <= version) {
                      replay.apply(entryOf(row));
                    }
                  }));
    }
    return replay.deployment();
  }

  private JournalEntry entryOf(JournalRow row) {
    return RememberingHistory.entryIn(history, row);
  }

  private void guarded(Runnable reader) {
    ArchivedMeanwhile.guard(history, key, snapshot.version(), reader);
  }
}
