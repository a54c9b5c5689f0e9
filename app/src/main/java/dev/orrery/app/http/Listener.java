package dev.orrery.app.http;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.app.Stages;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.ConnectionContext;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;
import org.apache.pekko.http.javadsl.ServerBuilder;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.stream.Materializer;

/** Pekko HTTP on one port. Routes run on a fixed number of threads, behind a bounded queue. */
public final class Listener implements AutoCloseable {
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(5);

  private final ServerSettings settings;
  private final Router router;
  private final ActorSystem system;
  private final ThreadPoolExecutor threads;
  private final Rendering rendering;
  private final ServerBinding binding;

  /** Returns when it listens. */
  public Listener(ServerSettings settings, Router router) {
    this.settings = settings;
    this.router = router;
    rendering = new Rendering(settings.streams());
    threads =
        new ThreadPoolExecutor(
            settings.threads(),
            settings.threads(),
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(settings.backlog()),
            Stages.daemons("route"));
    threads.allowCoreThreadTimeOut(true);
    system = ActorSystem.create("orrery-http", ConfigFactory.parseResources("orrery-http.conf"));
    ServerBuilder plain = Http.get(system).newServerAt(settings.host(), settings.port());
    try {
      binding =
          Stages.await(
              settings
                  .tls()
                  .map(tls -> plain.enableHttps(ConnectionContext.httpsServer(tls)))
                  .orElse(plain)
                  .bind(this::handle));
    } catch (RuntimeException e) {
      system.terminate();
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new Refusal(
          Refusal.Reason.UNAVAILABLE,
          "cannot listen on %s:%d: %s"
              .formatted(settings.host(), settings.port(), cause.getMessage()),
          e);
    }
  }

  public URI address() {
    String host = settings.host().contains(":") ? "[" + settings.host() + "]" : settings.host();
    return URI.create(
        "%s://%s:%d"
            .formatted(
                settings.tls().isPresent() ? "https" : "http",
                host,
                binding.localAddress().getPort()));
  }

  private CompletionStage<HttpResponse> handle(HttpRequest request) {
    Exchange exchange = new Exchange(request, Materializer.matFromSystem(system), settings);
    return answer(exchange)
        .thenCompose(
            response ->
                exchange.finish().thenCompose(done -> rendering.render(response, exchange)));
  }

  private CompletionStage<Response> answer(Exchange exchange) {
    try {
      return CompletableFuture.supplyAsync(() -> router.answer(exchange), threads)
          .exceptionally(Router::explain);
    } catch (RejectedExecutionException full) {
      router.observer().answered(Optional.empty(), 503, Duration.ZERO);
      return CompletableFuture.completedStage(
          ApiError.unavailable("the server has too many requests").response());
    }
  }

  /** Requests that are being answered get a few seconds. */
  @Override
  public void close() {
    rendering.endFeeds();
    Stages.await(binding.terminate(TIME_TO_FINISH));
    threads.shutdown();
    system.terminate();
    Stages.await(system.getWhenTerminated());
  }
}
