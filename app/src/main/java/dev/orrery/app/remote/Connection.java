package dev.orrery.app.remote;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.api.Refusal;
import dev.orrery.app.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/**
 * The client's end: it sends requests, and throws what a server refuses as that refusal. Calls
 * block.
 */
final class Connection {
  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(10);
  private static final int MOST_TRIES_WHEN_BUSY = 10;

  private final Endpoint endpoint;
  private final HttpClient http;

  Connection(Endpoint endpoint) {
    this.endpoint = endpoint;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIME_TO_CONNECT);
    http = endpoint.trust().map(builder::sslContext).orElse(builder).build();
  }

  HttpRequest.Builder to(String path) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
            URI.create(endpoint.address().toString().replaceFirst("/$", "") + path));
    endpoint.credentials().forEach(request::header);
    return request.header(Wire.VERSION_HEADER, Wire.VERSION);
  }

  /** The body of the answer, for which it asks until it is there. */
  InputStream call(String path, byte[] json, Optional<Path> archive)
      throws IOException, InterruptedException {
    HttpRequest.Builder request = to(Wire.PATH + path);
    if (archive.isEmpty()) {
      request.header("Content-Type", Response.JSON).POST(BodyPublishers.ofByteArray(json));
    } else {
      String boundary = UUID.randomUUID().toString();
      String head = "\r\n--" + boundary + "\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n";
      request
          .header("Content-Type", "multipart/form-data; boundary=" + boundary)
          .POST(
              BodyPublishers.concat(
                  BodyPublishers.ofString(head.formatted("call")),
                  BodyPublishers.ofByteArray(json),
                  BodyPublishers.ofString(head.formatted("archive")),
                  BodyPublishers.ofFile(archive.get()),
                  BodyPublishers.ofString("\r\n--" + boundary + "--\r\n")));
    }
    return send(request.build());
  }

  InputStream send(HttpRequest request) throws IOException, InterruptedException {
    for (int busy = 1; ; ) {
      HttpResponse<InputStream> response =
          http.send(request, HttpResponse.BodyHandlers.ofInputStream());
      int status = response.statusCode();
      if (status == 200 || status == 204) {
        return response.body();
      }
      JsonNode error = errorIn(response);
      // The engine's own refusals come after it has tried, and those of a full server before.
      if (status == 503 && !error.has("refused") && busy++ < MOST_TRIES_WHEN_BUSY) {
        Thread.sleep(Duration.ofSeconds(1).toMillis());
      } else if (status != 202) {
        throw refusalOf(status, error);
      }
    }
  }

  private static JsonNode errorIn(HttpResponse<InputStream> response) throws IOException {
    try (InputStream body = response.body()) {
      return Wire.MAPPER.readTree(body);
    } catch (JsonProcessingException notOurs) {
      return Wire.MAPPER.missingNode();
    }
  }

  private Refusal refusalOf(int status, JsonNode error) throws JsonProcessingException {
    if (error.has("refused")) {
      return Wire.MAPPER.treeToValue(error.get("refused"), Call.Refused.class).refusal();
    }
    String advice = status == 401 ? "; set ORRERY_USER and ORRERY_PASSWORD, or ORRERY_TOKEN" : "";
    return new Refusal(
        Refusal.Reason.UNAVAILABLE,
        "%s answered %d: %s%s"
            .formatted(
                endpoint, status, error.path("message").asText("is it an Orrery server?"), advice));
  }

  /** A thread that was interrupted stays so. */
  Refusal lost(Exception cause) {
    if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    String why =
        cause instanceof ConnectException
            ? "nothing listens there"
            : Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
    return new Refusal(
        Refusal.Reason.UNAVAILABLE, "cannot talk to %s: %s".formatted(endpoint, why), cause);
  }
}
