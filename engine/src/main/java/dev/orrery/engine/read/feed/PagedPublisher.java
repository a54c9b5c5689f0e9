package dev.orrery.engine.read.feed;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Publishes what a reader finds in the store. Nothing is read ahead of a subscriber but one page,
 * and a subscriber that waits holds no thread.
 *
 * @param readers makes one for each subscriber
 * @param threads runs what reads the store and calls the subscriber
 * @param untilClosed makes a stage fail when the engine closes
 */
public record PagedPublisher<T>(
    Supplier<Pages<T>> readers,
    Executor threads,
    Function<CompletableFuture<Boolean>, CompletionStage<Boolean>> untilClosed)
    implements Flow.Publisher<T> {

  /** One subscriber's place in the store. */
  public interface Pages<T> {
    /** The next page, which is empty if there is nothing more for now. */
    List<T> next();

    /** Runs the task whenever there may be more, until the subscription is over. */
    void listen(Runnable more, CompletableFuture<Boolean> over);
  }

  @Override
  public void subscribe(Flow.Subscriber<? super T> subscriber) {
    new Delivery<>(this, Objects.requireNonNull(subscriber, "subscriber")).begin();
  }

  private static final class Delivery<T> implements Flow.Subscription {
    private final PagedPublisher<T> publisher;
    private final Flow.Subscriber<? super T> subscriber;
    private final Pages<T> pages;
    private final Deque<T> page = new ArrayDeque<>();
    private final AtomicLong demand = new AtomicLong();
    private final AtomicBoolean more = new AtomicBoolean(true);

    /** Completed by a cancel, or with the failure that is to be passed on. */
    private final CompletableFuture<Boolean> over = new CompletableFuture<>();

    /** Whoever raises this from zero delivers, so the subscriber is never called twice at once. */
    private final AtomicInteger wakes = new AtomicInteger(1);

    Delivery(PagedPublisher<T> publisher, Flow.Subscriber<? super T> subscriber) {
      this.publisher = publisher;
      this.subscriber = subscriber;
      this.pages = publisher.readers.get();
    }

    void begin() {
      var unused = publisher.untilClosed.apply(over).whenComplete((cancelled, failure) -> wake());
      pages.listen(
          () -> {
            more.set(true);
            wake();
          },
          over);
      subscriber.onSubscribe(this);
      publisher.threads.execute(this::deliver);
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
        publisher.threads.execute(this::deliver);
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
      if (more.getAndSet(false) && page.addAll(pages.next())) {
        more.set(true);
      }
      return !page.isEmpty();
    }
  }
}
