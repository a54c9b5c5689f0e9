package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.plugins.input.BadInput;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Sends requests. All that is not a success becomes a {@link Fault}. */
record Wire(HttpClient http, Duration timeout) {
  record Answer(Resource body, HttpHeaders headers) {}

  Answer send(String root, Request request) throws InterruptedException {
    Service service = request.address().service();
    Optional<HttpResponse<String>> received = exchange(root, request);
    if (received.isEmpty()) {
      return new Answer(Resource.of(Value.none()), HttpHeaders.of(Map.of(), (name, value) -> true));
    }
    HttpResponse<String> answer = received.get();
    if (answer.statusCode() / 100 != 2) {
      throw Fault.of(request, answer);
    }
    try {
      return new Answer(
          Resource.of(answer.body().isBlank() ? Value.none() : ValueJson.parse(answer.body())),
          answer.headers());
    } catch (IllegalArgumentException notJson) {
      throw Fault.unanswered(
          "%s at %s answered %s with something that is not JSON"
              .formatted(service.title(), root, request),
          Fault.Remedy.RETRY);
    }
  }

  /** A request's own time-out ends with the headers, and a body can stall too. */
  private Optional<HttpResponse<String>> exchange(String root, Request request)
      throws InterruptedException {
    String where = "%s at %s".formatted(request.address().service().title(), root);
    CompletableFuture<HttpResponse<String>> answer =
        http.sendAsync(built(root, request), HttpResponse.BodyHandlers.ofString());
    try {
      return Optional.of(
          request.isUpload()
              ? answer.get()
              : answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      throw Fault.unanswered(
          "%s did not answer %s within %d s".formatted(where, request, timeout.toSeconds()),
          Fault.Remedy.RETRY);
    } catch (ExecutionException e) {
      // Some services give "204 No Content" a length, which the JDK takes for an error.
      if (String.valueOf(e.getMessage()).endsWith("with 204 response")) {
        return Optional.empty();
      } else if (ExceptionUtils.indexOfType(e, CertificateException.class) >= 0) {
        throw new BadInput(
            "the certificate of %s is not trusted (%s). Give its authority as ca_cert"
                .formatted(where, ExceptionUtils.getRootCause(e).getMessage()));
      }
      throw Fault.unanswered(
          "%s did not answer %s: %s".formatted(where, request, e.getCause()), Fault.Remedy.RETRY);
    } finally {
      answer.cancel(true);
    }
  }

  private static HttpRequest built(String root, Request request) {
    HttpRequest.Builder builder;
    try {
      builder = HttpRequest.newBuilder(URI.create(root + request.address().path()));
    } catch (IllegalArgumentException e) {
      throw new BadInput(
          "'%s' is no http or https URL. Check auth_url and the endpoints that replace the catalogue's"
              .formatted(root));
    }
    request.headers().forEach(builder::header);
    return builder
        .header("Accept", "application/json")
        .method(request.method(), request.body())
        .build();
  }
}
