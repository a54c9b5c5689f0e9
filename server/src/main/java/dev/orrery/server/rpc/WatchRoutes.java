package dev.orrery.server.rpc;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.server.http.StreamedResponses;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.stream.BoundedSourceQueue;
import org.apache.pekko.stream.javadsl.Source;

/**
 * The server's end of {@link Activities#watchWithEffects}. A client names its watch, and ends it by
 * that name, so that it still gets all that happened before.
 */
final class WatchRoutes {
  static final String PATH = "/orrery/v1/watches/";

  /** The first line, which says that the watch has begun. */
  static final String BEGUN = "null";

  /** A client that falls this far behind misses lines, as a slow terminal does. */
  private static final int LONGEST_BACKLOG = 16_384;

  private final Activities activities;
  private final Map<String, BoundedSourceQueue<Activity>> open = new ConcurrentHashMap<>();

  WatchRoutes(Activities activities) {
    this.activities = activities;
  }

  private static String keyOf(ApiRequest request) {
    return request.who().name() + "/" + request.id();
  }

  ApiResponse begin(ApiRequest request) {
    String deploymentId = request.parameters().required("deployment_id");
    String key = keyOf(request);
    Source<String, ?> lines =
        Source.<Activity>queue(LONGEST_BACKLOG)
            .watchTermination((queue, ended) -> watch(deploymentId, key, queue, ended))
            .map(RpcJson.MAPPER::writeValueAsString)
            .prepend(Source.single(BEGUN))
            .map(line -> line + "\n");
    return StreamedResponses.feed("application/x-ndjson", lines, "\n");
  }

  /** Fills the queue until the client ends the watch, or leaves. */
  private CompletionStage<?> watch(
      String deploymentId,
      String key,
      BoundedSourceQueue<Activity> queue,
      CompletionStage<?> ended) {
    Activities.Watch watch = activities.watchWithEffects(deploymentId, queue::offer);
    Optional.ofNullable(open.put(key, queue)).ifPresent(WatchRoutes::complete);
    return ended.whenComplete(
        (done, failure) -> {
          open.remove(key, queue);
          watch.close();
        });
  }

  ApiResponse end(ApiRequest request) {
    Optional.ofNullable(open.remove(keyOf(request))).ifPresent(WatchRoutes::complete);
    return ApiResponse.empty();
  }

  private static void complete(BoundedSourceQueue<?> queue) {
    try {
      queue.complete();
    } catch (IllegalStateException ended) {
      // The client has just left.
    }
  }
}
