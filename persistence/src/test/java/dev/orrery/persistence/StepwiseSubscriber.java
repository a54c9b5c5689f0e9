package dev.orrery.persistence;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** A subscriber that asks for one item at a time. */
final class StepwiseSubscriber<T> implements Flow.Subscriber<T>, AutoCloseable {
  private final BlockingQueue<CompletableFuture<T>> items = new LinkedBlockingQueue<>();
  private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();

  static <T> StepwiseSubscriber<T> of(Flow.Publisher<T> publisher) {
    StepwiseSubscriber<T> subscriber = new StepwiseSubscriber<>();
    publisher.subscribe(subscriber);
    return subscriber;
  }

  /** The next items, up to and including the first that fits. */
  List<T> until(Predicate<T> last) throws InterruptedException {
    List<T> taken = new ArrayList<>();
    do {
      subscription.join().request(1);
      taken.add(items.take().join());
    } while (!last.test(taken.get(taken.size() - 1)));
    return taken;
  }

  @Override
  public void onSubscribe(Flow.Subscription given) {
    subscription.complete(given);
  }

  @Override
  public void onNext(T item) {
    items.add(CompletableFuture.completedFuture(item));
  }

  @Override
  public void onError(Throwable thrown) {
    items.add(CompletableFuture.failedFuture(thrown));
  }

  @Override
  public void onComplete() {
    onError(new AssertionError("it completed"));
  }

  @Override
  public void close() {
    subscription.join().cancel();
  }
}
