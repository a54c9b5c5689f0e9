package dev.orrery.app.http.rpc;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;

/**
 * The server's end of {@link Activities#watchWithEffects}. A client names its watch, and ends it by
 * that name, so that it still gets all that happened before.
 */
final class WatchRoutes {
  static final String PATH = "/orrery/v1/watches/";

  /** A client that falls this far behind misses lines, as a slow terminal does. */
  private static final int LONGEST_BACKLOG = 16_384;

  private final Activities activities;
  private final Map<String, Runnable> open = new ConcurrentHashMap<>();

  WatchRoutes(Activities activities) {
    this.activities = activities;
  }

  private static String keyOf(ApiRequest request) {
    return request.who().name() + "/" + request.id();
  }

  ApiResponse begin(ApiRequest request) {
    String deploymentId = request.parameters().required("deployment_id");
    String key = keyOf(request);
    Flow.Publisher<Optional<Activity>> feed = subscriber -> watch(deploymentId, key, subscriber);
    return ApiResponse.feed(
        "application/x-ndjson", feed, each -> RpcJson.MAPPER.valueToTree(each) + "\n", "\n");
  }

  /** Its first item is empty, and says that the watch has begun. */
  private void watch(
      String deploymentId, String key, Flow.Subscriber<? super Optional<Activity>> subscriber) {
    SubmissionPublisher<Optional<Activity>> items =
        new SubmissionPublisher<>(Runnable::run, LONGEST_BACKLOG);
    Activities.Watch watch =
        activities.watchWithEffects(deploymentId, activity -> offer(items, Optional.of(activity)));
    Runnable end =
        () -> {
          watch.close();
          items.close();
        };
    Optional.ofNullable(open.put(key, end)).ifPresent(Runnable::run);
    items.subscribe(
        new Ending<>(
            subscriber,
            () -> {
              open.remove(key, end);
              end.run();
            }));
    offer(items, Optional.empty());
  }

  private static <T> void offer(SubmissionPublisher<T> items, T item) {
    try {
      items.offer(item, null);
    } catch (IllegalStateException ended) {
      // The client has just left.
    }
  }

  ApiResponse end(ApiRequest request) {
    Optional.ofNullable(open.remove(keyOf(request))).ifPresent(Runnable::run);
    return ApiResponse.empty();
  }

  /** Tells of a subscriber's leaving, which a publisher does not. */
  private record Ending<T>(Flow.Subscriber<? super T> subscriber, Runnable left)
      implements Flow.Subscriber<T> {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscriber.onSubscribe(
          new Flow.Subscription() {
            @Override
            public void request(long count) {
              subscription.request(count);
            }

            @Override
            public void cancel() {
              subscription.cancel();
              left.run();
            }
          });
    }

    @Override
    public void onNext(T item) {
      subscriber.onNext(item);
    }

    @Override
    public void onError(Throwable failure) {
      subscriber.onError(failure);
    }

    @Override
    public void onComplete() {
      subscriber.onComplete();
    }
  }
}
