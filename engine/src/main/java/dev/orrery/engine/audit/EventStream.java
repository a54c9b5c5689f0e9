package dev.orrery.engine.audit;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A deployment's events after a position, and then those that follow. The journal is the only
 * source: a notification just says that there is more. Nothing is read ahead of a subscriber but
 * one page.
 *
 * @param threads runs what reads the journal and calls the subscriber
 * @param untilClosed makes a stage fail when the engine closes
 */
public record EventStream(
    History history,
    BiFunction<String, Consumer<Activity>, Activities.Watch> watchers,
    Executor threads,
    Executor muchLater,
    Function<CompletableFuture<Boolean>, CompletionStage<Boolean>> untilClosed,
    String deploymentId,
    long afterPosition)
    implements Flow.Publisher<AuditEvent> {

  private static final int PAGE = 1_000;

  @Override
  public void subscribe(Flow.Subscriber<? super AuditEvent> subscriber) {
    new Delivery(this, Objects.requireNonNull(subscriber, "subscriber")).begin();
  }

  /** Ends the reading of the journal at a full page. */
  private static final class PageIsFull extends RuntimeException {
    PageIsFull() {
      super(null, null, false, false);
    }
  }

  private static final class Delivery implements Flow.Subscription {
    private final EventStream stream;
    private final Flow.Subscriber<? super AuditEvent> subscriber;
    private final DeploymentReplay replay = new DeploymentReplay();
    private final HistoryRowReader rows;
    private final Deque<AuditEvent> page = new ArrayDeque<>();
    private final AtomicLong demand = new AtomicLong();
    private final AtomicBoolean more = new AtomicBoolean(true);

    /** Completed by a cancel, or with the failure that is to be passed on. */
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    /** Whoever raises this from zero delivers, so the subscriber is never called twice at once. */
    private final AtomicInteger wakes = new AtomicInteger(1);

    private long position;

    Delivery(EventStream stream, Flow.Subscriber<? super AuditEvent> subscriber) {
      this.stream = stream;
      this.subscriber = subscriber;

      this.rows = new HistoryRowReader(stream.deploymentId);
    }

    void begin() {
      Activities.Watch watch = stream.watchers.apply(stream.deploymentId, this::heard);
      CompletionStage<Boolean> end = stream.untilClosed.apply(over);
      var unused =
          end.whenComplete(
              (cancelled, failure) -> {
                watch.close();
                wake();
              });
      subscriber.onSubscribe(this);
      stream.threads.execute(
          () -> {
            lookAgainLater();
            deliver();
          });
    }

    /** A notification from another node may be lost. */
    private void lookAgainLater() {
      stream.muchLater.execute(
          () -> {
            if (!over.isDone()) {
              more.set(true);
              wake();
              lookAgainLater();
            }
          });
    }

    private void heard(Activity activity) {
      if (!activity.isLogLine()) {
        more.set(true);
        wake();
      }
    }

    @Override
    public void request(long count) {
      if (count <= 0) {
        over.completeExceptionally(
            new IllegalArgumentException("a request must be for at least one event"));
      } else {
        demand.accumulateAndGet(
            count, (had, added) -> had + added < 0 ? Long.MAX_VALUE : had + added);
        wake();
      }
    }

    @Override
    public void cancel() {
      over.complete(true);
    }

    private void wake() {
      if (wakes.getAndIncrement() == 0) {
        stream.threads.execute(this::deliver);
      }
    }

    /** At the end it leaves the count above zero, so that nothing follows. */
    private void deliver() {
      for (int seen = wakes.get(); seen > 0; seen = wakes.addAndGet(-seen)) {
        try {
          while (!over.isDone() && demand.get() > 0 && (!page.isEmpty() || readPage())) {
            demand.decrementAndGet();
            subscriber.onNext(page.removeFirst());
          }
        } catch (RuntimeException e) {
          over.completeExceptionally(e);
        }
        if (over.isDone()) {
          var unused =
              over.exceptionally(
                  failure -> {
                    subscriber.onError(failure);
                    return false;
                  });
          return;
        }
      }
    }

    private boolean readPage() {
      if (more.getAndSet(false)) {
        try {
          stream.history.readDeployment(
              StreamNames.ofDeployment(stream.deploymentId), position, this::add);
        } catch (PageIsFull full) {
          more.set(true);
        }
      }
      return !page.isEmpty();
    }

    private void add(JournalRow row) {
      JournalEntry entry = rows.read(row);
      replay.apply(entry);
      position = row.position();
      if (position > stream.afterPosition) {
        page.add(AuditEvents.of(entry, replay));
      }
      if (page.size() == PAGE) {
        throw new PageIsFull();
      }
    }
  }
}
