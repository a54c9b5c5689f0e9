package dev.orrery.engine.replay;

import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.journal.EventCodec;
import dev.orrery.engine.journal.Streams;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What a deployment has journaled after a snapshot. */
public final class Tail {
  private static final String SEAL = EventCodec.nameOf(DeploymentEvent.Sealed.class);

  private final History history;
  private final String key;
  private final Snapshot snapshot;
  private boolean found;
  private long start;
  private long lastSeal;
  private long lastPosition;

  private Tail(History history, String key, Snapshot snapshot) {
    this.history = history;
    this.key = key;
    this.snapshot = snapshot;
  }

  /** All that the deployment has journaled. */
  public static Tail whole(History history, String deploymentId) {
    return after(Snapshot.NONE, history, Streams.ofDeployment(deploymentId)).orElseThrow();
  }

  /** None unless the snapshot's seal is in the journal, which proves it to be of this history. */
  static Optional<Tail> after(Snapshot snapshot, History history, String key) {
    Tail tail = new Tail(history, key, snapshot);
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
            Entry.read(row) instanceof Entry.OfDeployment own
                && own.event() instanceof DeploymentEvent.Sealed seal
                && snapshot.deployment().chain().seal().equals(Optional.of(seal.digest()));
      }
    }
  }

  /** The position of the latest seal, or 0. */
  long lastSeal() {
    return lastSeal;
  }

  /** The state before the tail. */
  public Replay begin() {
    return new Replay(snapshot);
  }

  /** Applies each entry to what {@link #begin} gave, and then passes it on. */
  public void replay(Replay replay, Consumer<Entry> reader) {
    // Instances write only in an execution, which the deployment's own stream would show.
    if (lastPosition > start) {
      history.readDeployment(
          key,
          start,
          row -> {
            Entry entry = Entry.read(row);
            if (entry instanceof Entry.OfInstance own) {
              recall(own, replay);
            }
            replay.apply(entry);
            reader.accept(entry);
          });
    }
  }

  /** Applies each entry, and gives the snapshot as of the last seal among them. */
  Optional<Snapshot> replayToEnd(Replay replay) {
    List<Snapshot> passed = new ArrayList<>();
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
  private void recall(Entry.OfInstance next, Replay replay) {
    long sequence = next.row().sequence();
    if (sequence > 1 && replay.versionOf(next.instanceId()) == 0) {
      history.readStream(
          next.row().stream(),
          0,
          row -> {
            if (row.sequence() < sequence) {
              replay.apply(Entry.read(row));
            }
          });
    }
  }

  /** The deployment's own events alone. */
  Replay replayOwn() {
    Replay replay = new Replay(new Snapshot(snapshot.deployment(), Snapshot.NONE.instances()));
    if (lastPosition > start) {
      history.readStream(key, snapshot.version(), row -> replay.apply(Entry.read(row)));
    }
    return replay;
  }
}
