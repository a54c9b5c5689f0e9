package dev.orrery.engine.store.journal;

import java.util.Optional;
import org.apache.pekko.dispatch.Futures;
import org.apache.pekko.persistence.SelectedSnapshot;
import org.apache.pekko.persistence.SnapshotMetadata;
import org.apache.pekko.persistence.SnapshotSelectionCriteria;
import org.apache.pekko.persistence.snapshot.japi.SnapshotStore;
import scala.concurrent.Future;

/**
 * Pekko begins a recovery in the middle of a stream only at a snapshot store's word. A {@link
 * JournaledBehavior} is given its state when it is made, so this store holds nothing: it answers
 * with the sequence number that was asked for, and the actor supplies the state.
 */
public final class PreloadedSnapshotStore extends SnapshotStore {
  public static final String ID = "orrery.known-states";

  @Override
  public Future<Optional<SelectedSnapshot>> doLoadAsync(
      String stream, SnapshotSelectionCriteria asked) {
    SnapshotMetadata place = new SnapshotMetadata(stream, asked.maxSequenceNr(), 0);
    return Futures.successful(Optional.of(SelectedSnapshot.create(place, ID)));
  }

  @Override
  public Future<Void> doSaveAsync(SnapshotMetadata place, Object state) {
    return holdsNothing();
  }

  @Override
  public Future<Void> doDeleteAsync(SnapshotMetadata place) {
    return holdsNothing();
  }

  @Override
  public Future<Void> doDeleteAsync(String stream, SnapshotSelectionCriteria asked) {
    return holdsNothing();
  }

  private static Future<Void> holdsNothing() {
    return Futures.failed(new UnsupportedOperationException("actors store no snapshots"));
  }
}
