package dev.orrery.engine.read.replay;

import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StreamNames;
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
  private final String key;
  private final ReplaySnapshot snapshot;
  private boolean found;
  private long start;
  private long lastSeal;
  private long lastPosition;

  private EventsAfterSnapshot(History history, String key, ReplaySnapshot snapshot) {
    this.history = history;
    this.key = key;
    this.snapshot = snapshot;
  }

  /** All that the deployment has journaled. */
  public static EventsAfterSnapshot whole(History history, String deploymentId) {
    return after(ReplaySnapshot.NONE, history, StreamNames.ofDeployment(deploymentId))
        .orElseThrow();
  }

  /** None unless the snapshot's seal is in the journal, which proves it to be of this history. */
  static Optional<EventsAfterSnapshot> after(ReplaySnapshot snapshot, History history, String key) {
    EventsAfterSnapshot tail = new EventsAfterSnapshot(history, key, snapshot);
    history.readStream(key, Math.max(0, snapshot.version() - 1), tail::survey);
    return tail.found || snapshot.version() == 0 ? Optional.of(tail) : Optional.empty();
  }

  private void survey(JournalRow row) {
    lastPosition = row.position();
    if (row.type().equals(SEAL)) {
      lastSeal = row.position();
      if (row.sequence() == snapshot.version()) {
        start = row.position();
        found =
            JournalEntry.read(row).event() instanceof DeploymentEvent.Sealed seal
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
      history.readDeployment(
          key,
          start,
          row -> {
            JournalEntry entry = JournalEntry.read(row);
            if (entry instanceof JournalEntry.OfInstance own) {
              recall(own, replay);
            }
            replay.apply(entry);
            reader.accept(entry);
          });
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
      history.readStream(
          next.row().stream(),
          0,
          row -> {
            if (row.sequence() < sequence) {
              replay.apply(JournalEntry.read(row));
            }
          });
    }
  }

  /** The deployment's own events alone. */
  DeploymentReplay replayOwn() {
    DeploymentReplay replay =
        new DeploymentReplay(
            new ReplaySnapshot(snapshot.deployment(), ReplaySnapshot.NONE.instances()));
    if (lastPosition > start) {
      history.readStream(key, snapshot.version(), row -> replay.apply(JournalEntry.read(row)));
    }
    return replay;
  }
}
