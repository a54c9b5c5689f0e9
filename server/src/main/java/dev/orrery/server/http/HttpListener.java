package dev.orrery.server.http;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.rest.support.Futures;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.http.javadsl.ConnectionContext;
import org.apache.pekko.http.javadsl.Http;
import org.apache.pekko.http.javadsl.ServerBinding;
import org.apache.pekko.http.javadsl.ServerBuilder;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.Flow;

/** Pekko HTTP on one port. */
public final class HttpListener implements AutoCloseable {
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(5);
  private static final Duration TIME_FOR_FIRST_REQUEST = Duration.ofSeconds(10);

  private final ServerSettings settings;

  private final ActorSystem system;
  private final RequestDispatcher dispatcher;
  private final ResponseRenderer renderer;
  private final ServerBinding binding;

  /** Returns when it listens. */
  public HttpListener(ServerSettings settings, Router router) {
    this.settings = settings;

    renderer = new ResponseRenderer(settings.streams());
    dispatcher = new RequestDispatcher(settings, router);
    system = ActorSystem.create("orrery-http", ConfigFactory.parseResources("orrery-http.conf"));
    ServerBuilder plain = Http.get(system).newServerAt(settings.host(), settings.port());
    try {
      var https = settings.tls().map(ConnectionContext::httpsServer);
      binding = Futures.await(https.map(plain::enableHttps).orElse(plain).bindFlow(connection()));
    } catch (RuntimeException e) {
      renderer.close();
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

  /** Connections are limited, so one that asks for nothing is closed. */
  private Flow<HttpRequest, HttpResponse, ?> connection() {
    return Flow.of(HttpRequest.class)
        .initialTimeout(TIME_FOR_FIRST_REQUEST)
        .onErrorComplete(TimeoutException.class)
        .mapAsync(1, this::handle);
  }

  private CompletionStage<HttpResponse> handle(HttpRequest request) {
    var incoming = new HttpIncomingRequest(request, Materializer.matFromSystem(system), settings);
    return dispatcher
        .answer(incoming)
        .thenCompose(answer -> incoming.body().finish().thenApply(done -> answer))
        .thenCompose(answer -> renderer.render(answer.response(), answer.login(), incoming));
  }

  /** Requests that are being answered get a few seconds. */
  @Override
  public void close() {
    renderer.close();
    Futures.await(binding.terminate(TIME_TO_FINISH));
    dispatcher.close();
    system.terminate();
    Futures.await(system.getWhenTerminated());
  }
}
