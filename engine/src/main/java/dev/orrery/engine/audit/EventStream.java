package dev.orrery.engine.audit;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.engine.read.feed.PagedPublisher;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * A deployment's events after a position, and then those that follow. The journal is the only
 * source: a notification just says that there is more.
 */
public final class EventStream implements PagedPublisher.Pages<AuditEvent> {
  private static final int PAGE = 1_000;

  /** Ends the reading of the journal at a full page. */
  private static final class PageIsFull extends RuntimeException {
    PageIsFull() {
      super(null, null, false, false);
    }
  }

  /** A replay, and how far it has come. */
  private final class Reading {
    final String key = StreamNames.ofDeployment(deploymentId);
    final HistoryStart start = HistoryStart.of(history, contents, key);
    final DeploymentReplay replay = start.replay();
    final HistoryRowReader rows = new HistoryRowReader(deploymentId, start);
    long position =
        start.archive().flatMap(last -> HistoryStart.positionOf(last, history, key)).orElse(0L);
  }

  private final History history;
  private final ContentStore contents;
  private final BiFunction<String, Consumer<Activity>, Activities.Watch> watchers;
  private final Executor muchLater;
  private final String deploymentId;
  private Optional<Reading> reading = Optional.empty();
  private long delivered;

  public EventStream(
      History history,
      ContentStore contents,
      BiFunction<String, Consumer<Activity>, Activities.Watch> watchers,
      Executor muchLater,
      String deploymentId,
      long afterPosition) {
    this.history = history;
    this.contents = contents;
    this.watchers = watchers;
    this.muchLater = muchLater;
    this.deploymentId = deploymentId;
    this.delivered = afterPosition;
  }

  @Override
  public void listen(Runnable more, CompletableFuture<Boolean> over) {
    Activities.Watch watch =
        watchers.apply(
            deploymentId,
            activity -> {
              if (!activity.isLogLine()) {
                more.run();
              }
            });
    var unused = over.whenComplete((cancelled, failure) -> watch.close());
    lookAgainLater(more, over);
  }

  /** A notification from another node may be lost. */
  private void lookAgainLater(Runnable more, CompletableFuture<Boolean> over) {
    muchLater.execute(
        () -> {
          if (!over.isDone()) {
            more.run();
            lookAgainLater(more, over);
          }
        });
  }

  @Override
  public List<AuditEvent> next() {
    List<AuditEvent> page = new ArrayList<>();
    try {
      fill(page);
    } catch (HistoryFaultException gap) {
      // What was replayed may have been purged or archived since. True damage shows again.
      reading = Optional.empty();
      fill(page);
    }
    return page;
  }

  private void fill(List<AuditEvent> page) {
    Reading current = reading.orElseGet(Reading::new);
    reading = Optional.of(current);
    try {
      history.readDeployment(current.key, current.position, row -> add(row, current, page));
    } catch (PageIsFull full) {
      // The next call goes on from here.
    }
  }

  private void add(JournalRow row, Reading current, List<AuditEvent> page) {
    JournalEntry entry = current.rows.read(row);
    current.replay.apply(entry);
    current.position = row.position();
    if (row.position() > delivered) {
      page.add(AuditEvents.of(entry, current.replay));
      delivered = row.position();
    }
    if (page.size() == PAGE) {
      throw new PageIsFull();
    }
  }
}
