package dev.orrery.server.http;

import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.headers.TimeoutAccess;
import org.apache.pekko.http.javadsl.server.Directives;
import org.apache.pekko.http.javadsl.server.Route;
import org.apache.pekko.stream.Materializer;

/** Answers the requests under one path, in whichever Pekko HTTP server has received them. */
public final class HttpEndpoint implements AutoCloseable {
  static final Duration TIME_TO_FINISH = Duration.ofSeconds(5);

  private final ServerSettings settings;
  private final RequestDispatcher dispatcher;
  private final ResponseRenderer renderer;
  private final Map<HttpIncomingRequest, CompletableFuture<HttpResponse>> unanswered =
      new ConcurrentHashMap<>();
  private volatile boolean closed;

  public HttpEndpoint(ServerSettings settings, Router router) {
    this.settings = settings;
    renderer = new ResponseRenderer(settings.streams());
    dispatcher = new RequestDispatcher(settings, router);
  }

  /** For an application's server. It rejects what is outside the path. */
  public Route route() {
    return Directives.extractRequestContext(
        context ->
            answer(context.getRequest(), context.getUnmatchedPath(), context.getMaterializer())
                .<Route>map(Directives::completeWithFuture)
                .orElseGet(Directives::reject));
  }

  /** For a server that has nothing else. */
  CompletionStage<HttpResponse> answerAny(HttpRequest request, Materializer streams) {
    return answer(request, request.getUri().path(), streams)
        .orElseGet(
            () ->
                answerAtOnce(
                    ApiError.notFound("this server has only %s/".formatted(settings.path()))
                        .response(),
                    new HttpRequestBody(request, streams, 0)));
  }

  private Optional<CompletionStage<HttpResponse>> answer(
      HttpRequest request, String unmatched, Materializer streams) {
    return MountedPath.of(request.getUri().path(), unmatched, settings.path())
        .map(path -> answer(new HttpIncomingRequest(request, path, streams, settings), path));
  }

  private CompletionStage<HttpResponse> answer(HttpIncomingRequest incoming, MountedPath path) {
    if (closed) {
      return answerAtOnce(closedResponse(), incoming.body());
    }
    Optional<String> moved = path.withMissingSlash();
    if (moved.isPresent()) {
      return answerAtOnce(
          ApiResponse.text(307, "text/plain", "").with("Location", moved.get()), incoming.body());
    }
    // A command waits longer than an application's usual limit, which would call a change that goes
    // on failed.
    incoming
        .request()
        .getHeader(TimeoutAccess.class)
        .ifPresent(
            limit -> limit.timeoutAccess().updateTimeout(scala.concurrent.duration.Duration.Inf()));
    CompletableFuture<HttpResponse> response =
        dispatcher
            .answer(incoming)
            .thenCompose(answer -> incoming.body().finish().thenApply(done -> answer))
            .thenCompose(answer -> renderer.render(answer.response(), answer.login(), incoming))
            .toCompletableFuture();
    unanswered.put(incoming, response);
    return response.whenComplete((done, failure) -> unanswered.remove(incoming));
  }

  private static CompletionStage<HttpResponse> answerAtOnce(
      ApiResponse response, HttpRequestBody body) {
    return body.finish().thenApply(done -> ResponseRenderer.whole(response));
  }

  private static ApiResponse closedResponse() {
    return ApiError.unavailable("the server has been stopped").response();
  }

  /** Streams end at once, and requests that are being answered get a few seconds. */
  @Override
  public void close() {
    closed = true;
    renderer.close();
    HttpResponse late = ResponseRenderer.whole(closedResponse());
    List<CompletableFuture<HttpResponse>> running = List.copyOf(unanswered.values());
    var unused =
        CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new))
            .handle((done, failure) -> true)
            .completeOnTimeout(false, TIME_TO_FINISH.toSeconds(), TimeUnit.SECONDS)
            .join();
    running.forEach(response -> response.complete(late));
    dispatcher.close();
  }
}
