package dev.orrery.engine.service;

import dev.orrery.api.Refusal;
import dev.orrery.api.feed.Feed;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.engine.read.feed.FeedReader;
import dev.orrery.engine.read.feed.JournalTail;
import dev.orrery.engine.read.feed.PagedPublisher;
import dev.orrery.engine.runtime.DelayedTasks;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.Journal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;

/** The feed of this engine's store. */
public final class LocalFeed implements Feed {
  private static final int MOST_POLLERS = 16;

  /** Where a page ended. */
  private record Place(long position, boolean withActs) {}

  private interface Readers {
    FeedReader after(long position, boolean withActs);
  }

  private final DeploymentClient client;
  private final Readers readers;
  private final JournalTail tail;
  private final Executor callbacks;
  private final boolean withActs;

  /** Whoever polls goes on with the same reader, which then need not look anything up again. */
  private final Map<Place, FeedReader> idleReaders;

  public static Feed of(
      DeploymentClient client,
      Journal journal,
      History history,
      Executor callbacks,
      DelayedTasks timer) {
    // The timer starts the actor system, which a subscriber's thread must not wait for.
    Executor later =
        task -> timer.blocking().execute(() -> timer.after(JournalTail.INTERVAL, task));
    return new LocalFeed(
        client,
        (position, withActs) -> new FeedReader(journal, history, withActs, position),
        new JournalTail(journal, later),
        callbacks,
        true,
        Collections.synchronizedMap(new LruMap<>(MOST_POLLERS)));
  }

  private LocalFeed(
      DeploymentClient client,
      Readers readers,
      JournalTail tail,
      Executor callbacks,
      boolean withActs,
      Map<Place, FeedReader> idleReaders) {
    this.client = client;
    this.readers = readers;
    this.tail = tail;
    this.callbacks = callbacks;
    this.withActs = withActs;
    this.idleReaders = idleReaders;
  }

  @Override
  public Feed withoutActs() {
    return new LocalFeed(client, readers, tail, callbacks, false, idleReaders);
  }

  @Override
  public CompletionStage<Long> position() {
    return client.call(tail::refresh);
  }

  @Override
  public CompletionStage<List<FeedEvent>> page(long after) {
    return client.call(
        () -> {
          long safe = tail.refresh();
          requireReached(after, safe);
          FeedReader reader =
              Objects.requireNonNullElseGet(
                  idleReaders.remove(new Place(after, withActs)),
                  () -> readers.after(after, withActs));
          List<FeedEvent> page = reader.next(safe);
          long end = page.isEmpty() ? after : page.get(page.size() - 1).position();
          idleReaders.put(new Place(end, withActs), reader);
          return page;
        });
  }

  @Override
  public Flow.Publisher<FeedEvent> after(long position) {
    return new PagedPublisher<>(() -> new Subscription(position), callbacks, client::untilClosed);
  }

  private final class Subscription implements PagedPublisher.Pages<FeedEvent> {
    private final long after;
    private final FeedReader reader;
    private boolean begun;

    Subscription(long after) {
      this.after = after;
      this.reader = readers.after(after, withActs);
    }

    @Override
    public List<FeedEvent> next() {
      try {
        if (!begun) {
          requireReached(after, tail.refresh());
          begun = true;
        }
        return reader.next(tail.known());
      } catch (Refusal e) {
        if (e.reason() != Refusal.Reason.UNAVAILABLE) {
          throw e;
        }
        return List.of();
      }
    }

    @Override
    public void listen(Runnable more, CompletableFuture<Boolean> over) {
      tail.listen(more, over);
    }
  }

  /** The store would give such positions to other events, which the consumer would then miss. */
  private static void requireReached(long position, long safe) {
    if (position < 0) {
      throw Refusal.invalid("a position must not be negative");
    }
    if (position > safe) {
      throw Refusal.conflict(
          "the store ends at position %d, so position %d is from another store, or from before a restore"
              .formatted(safe, position));
    }
  }
}
