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

  private static final Duration TIME_FOR_FIRST_REQUEST = Duration.ofSeconds(10);

  private final ServerSettings settings;

  private final ActorSystem system;
  private final HttpEndpoint endpoint;
  private final ServerBinding binding;

  /** Returns when it listens. */
  public HttpListener(ServerSettings settings, Router router) {
    this.settings = settings;

    endpoint = new HttpEndpoint(settings, router);
    system = ActorSystem.create("orrery-http", ConfigFactory.parseResources("orrery-http.conf"));
    ServerBuilder plain = Http.get(system).newServerAt(settings.host(), settings.port());
    try {
      var https = settings.tls().map(ConnectionContext::httpsServer);
      binding = Futures.await(https.map(plain::enableHttps).orElse(plain).bindFlow(connection()));
    } catch (RuntimeException e) {
      endpoint.close();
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
        "%s://%s:%d%s"
            .formatted(
                settings.tls().isPresent() ? "https" : "http",
                host,
                binding.localAddress().getPort(),
                settings.path().isEmpty() ? "" : settings.path() + "/"));
  }

  /** Connections are limited, so one that asks for nothing is closed. */
  private Flow<HttpRequest, HttpResponse, ?> connection() {
    return Flow.of(HttpRequest.class)
        .initialTimeout(TIME_FOR_FIRST_REQUEST)
        .onErrorComplete(TimeoutException.class)
        .mapAsync(1, request -> endpoint.answerAny(request, Materializer.matFromSystem(system)));
  }

  /** Requests that are being answered get a few seconds. */
  @Override
  public void close() {
    CompletionStage<?> ended = binding.terminate(HttpEndpoint.TIME_TO_FINISH);
    endpoint.close();
    Futures.await(ended);
    system.terminate();
    Futures.await(system.getWhenTerminated());
  }
}
