package dev.orrery.engine.read.replay;

import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.Snapshots;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stored snapshots. Whatever goes wrong with one only costs a longer replay.
 *
 * @param blocking stores them, so that nobody waits for that
 * @param fewestEvents fewer than these are replayed faster than a snapshot is stored
 */
public record StoredSnapshots(Snapshots stored, Executor blocking, int fewestEvents) {
  private static final Logger LOG = LoggerFactory.getLogger(StoredSnapshots.class);

  Optional<ReplaySnapshot> get(String key) {
    try {
      return stored.get(key).map(SnapshotCodec::decode);
    } catch (Refusal | IllegalArgumentException e) {
      LOG.debug("The snapshot of {} is ignored", key, e);
      return Optional.empty();
    }
  }

  /** Whether replaying these events costs more than storing the snapshot that follows them. */
  boolean isWorthStoring(ReplaySnapshot snapshot, long events) {
    return events >= Math.max(fewestEvents, snapshot.instances().size());
  }

  void putLater(String key, ReplaySnapshot snapshot) {
    try {
      blocking.execute(() -> put(key, snapshot));
    } catch (RejectedExecutionException closing) {
      // The next engine stores it.
    }
  }

  private void put(String key, ReplaySnapshot snapshot) {
    try {
      stored.put(key, SnapshotCodec.encode(snapshot));
    } catch (Refusal | IllegalArgumentException e) {
      LOG.debug("The snapshot of {} was not stored", key, e);
    }
  }
}
