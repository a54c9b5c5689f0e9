package dev.orrery.engine.read.replay;

import dev.orrery.dsl.api.support.LruMap;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Optional;

/** The latest snapshots of the deployments that were last in use, while memory allows. */
final class SnapshotCache {
  private static final int MOST_DEPLOYMENTS = 256;

  /**
   * One deployment's.
   *
   * @param earlier one from before the execution that is the latest in {@code latest}
   * @param unstored how many events lie between the stored snapshot and {@code latest}
   */
  record Recent(ReplaySnapshot latest, ReplaySnapshot earlier, long unstored) {
    Recent followedBy(ReplaySnapshot next) {
      boolean sameExecution = next.deployment().executions() == latest.deployment().executions();
      return new Recent(
          next, sameExecution ? earlier : latest, unstored + next.eventsSince(latest));
    }

    Recent storedAs(ReplaySnapshot stored) {
      return new Recent(stored, earlier, 0);
    }
  }

  private final Map<String, SoftReference<Recent>> byKey = new LruMap<>(MOST_DEPLOYMENTS);

  synchronized Optional<Recent> get(String key) {
    return Optional.ofNullable(byKey.get(key)).map(SoftReference::get);
  }

  /** Does nothing if another thread has got further meanwhile. */
  synchronized void advance(String key, Recent recent) {
    if (get(key).filter(was -> was.latest.version() > recent.latest.version()).isEmpty()) {
      byKey.put(key, new SoftReference<>(recent));
    }
  }

  synchronized void forget(String key) {
    byKey.remove(key);
  }
}
