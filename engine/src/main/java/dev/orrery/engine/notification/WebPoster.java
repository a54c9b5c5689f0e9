package dev.orrery.engine.notification;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.net.WebClient;
import dev.orrery.dsl.api.net.WebRequest;
import dev.orrery.dsl.api.net.WebResponse;
import dev.orrery.dsl.api.net.WebUrls;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Posts to receivers. Its client is made for the first request. */
final class WebPoster implements AutoCloseable {
  /** Reading a short answer to its end keeps the connection for the next request. */
  private static final int LONGEST_ANSWER_READ = 16 << 10;

  private final NetworkSettings network;
  private final Duration timeout;
  private @Nullable WebClient client;

  WebPoster(NetworkSettings network, Duration timeout) {
    this.network = network;
    this.timeout = timeout;
  }

  /** Throws unless the status is 2xx. The answer's body is never passed on. */
  void post(URI url, Map<String, String> headers, byte[] body) throws IOException {
    Map<String, String> all = new HashMap<>(headers);
    WebUrls.loginOf(url, ISO_8859_1)
        .ifPresent(
            login ->
                all.put(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(login.getBytes(ISO_8859_1))));
    try (WebResponse answer =
        client()
            .send(
                new WebRequest("POST", url, all, WebRequest.Body.of(body), Optional.of(timeout)))) {
      if (answer.status() / 100 != 2) {
        throw new IOException(
            "it answered with status "
                + answer.status()
                + (answer.isRedirect() ? ", and no redirect is followed" : ""));
      }
      try {
        var unused = answer.body().readNBytes(LONGEST_ANSWER_READ);
      } catch (IOException broken) {
        // The status has said that the request arrived.
      }
    }
  }

  private synchronized WebClient client() {
    if (client == null) {
      client = new WebClient(network, Optional.empty(), timeout, timeout);
    }
    return client;
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }
}
