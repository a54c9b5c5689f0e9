package dev.orrery.persistence.folder;

import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the open file in proportion to what it holds. Each commit writes a new chunk, which H2 can
 * overwrite only when no page in it is live. H2 leaves moving such pages to a thread that it does
 * not start when commits are written at once.
 */
final class SpaceReuse {
  private static final int SYNCS_PER_SWEEP = 64;
  private static final int LIVE_PERCENT = 50;
  private static final int MOVED_BYTES = 1 << 20;

  /** After a failed write, H2 opens the file anew, as another store. */
  private record Kept(MVStore store, MVStore.TxCounter version) {}

  private @Nullable Kept synced;
  private long syncs;

  /** What this moves is written with the next commit. */
  void afterSync(MVStore store) {
    Kept latest = new Kept(store, store.registerVersionUsage());
    release();
    synced = latest;
    // H2 waits 45 s for the disk before it reuses space. Keeping what was synced is as safe.
    store.setRetentionTime(0);
    if (++syncs % SYNCS_PER_SWEEP == 0) {
      store.compact(LIVE_PERCENT, MOVED_BYTES);
    }
  }

  void release() {
    if (synced != null) {
      synced.store().deregisterVersionUsage(synced.version());
      synced = null;
    }
  }
}
