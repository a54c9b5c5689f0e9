package dev.orrery.server.http;

import dev.orrery.rest.route.ApiResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.pekko.stream.javadsl.JavaFlowSupport;
import org.apache.pekko.stream.javadsl.Source;

/** Responses that stay open, or come later. */
public final class StreamedResponses {
  static final String CHANGED = "changed";

  /** The heartbeat is sent in pauses, so that nothing on the way takes the connection for dead. */
  record Feed(Source<String, ?> texts, String heartbeat) implements ApiResponse.Streamed {}

  /** Signals that something has changed, for a WebSocket or as server-sent events. */
  record Changes(Source<String, ?> signals) implements ApiResponse.Streamed {}

  /** JSON that holds no thread until it is there. */
  record Later(CompletionStage<ApiResponse> response) implements ApiResponse.Streamed {}

  private StreamedResponses() {}

  public static <T> ApiResponse feed(
      String mediaType, Flow.Publisher<T> items, Function<T, String> text, String heartbeat) {
    return feed(mediaType, JavaFlowSupport.Source.fromPublisher(items).map(text::apply), heartbeat);
  }

  public static ApiResponse feed(String mediaType, Source<String, ?> texts, String heartbeat) {
    return new ApiResponse(200, mediaType, new Feed(texts, heartbeat), Map.of());
  }

  /**
   * Messages that only say that something has changed, five a second at most.
   *
   * @param listen is given what to run at each change, and gives what ends the listening
   */
  public static ApiResponse changes(UnaryOperator<Runnable> listen) {
    Source<String, ?> signals =
        Source.<String>queue(1)
            .mapMaterializedValue(queue -> listen.apply(() -> queue.offer(CHANGED)))
            .throttle(1, Duration.ofMillis(200))
            .watchTermination((end, ended) -> ended.whenComplete((done, failure) -> end.run()));
    return new ApiResponse(200, "text/event-stream", new Changes(signals), Map.of());
  }

  public static ApiResponse later(CompletionStage<ApiResponse> response) {
    return new ApiResponse(200, ApiResponse.JSON, new Later(response), Map.of());
  }
}
