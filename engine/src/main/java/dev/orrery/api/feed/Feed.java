package dev.orrery.api.feed;

import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/**
 * Every journaled event and every act of a store, in order of position. Whoever goes on from the
 * position of the last event that they dealt with gets none twice, and misses only what has been
 * purged or archived since.
 *
 * <p>A position that the store has not reached is refused, as happens after an older backup was
 * restored.
 */
public interface Feed {
  /**
   * The stored events after a position, and then the new ones. It waits while the store is away,
   * and does not complete. When the engine closes, subscribers get a {@link Refusal}.
   *
   * @param position 0 to begin at the start
   */
  Flow.Publisher<FeedEvent> after(long position);

  /** The next events after a position, for those who poll. None if there are no more for now. */
  CompletionStage<List<FeedEvent>> page(long after);

  /** The position after which to begin, to get only what happens from now on. */
  CompletionStage<Long> position();

  /**
   * The same feed for those who are no admins. Of the acts, it only says that there was a purge.
   */
  Feed withoutActs();
}
