package dev.orrery.server.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.dsl.api.net.WebClient;
import dev.orrery.dsl.api.net.WebRequest;
import dev.orrery.dsl.api.net.WebRequest.Body;
import dev.orrery.dsl.api.net.WebResponse;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.api.support.DraftFile;
import dev.orrery.rest.route.ApiResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;

/**
 * The client's end: it sends requests, and throws what a server refuses as that refusal. Calls
 * block.
 */
final class RpcClient implements AutoCloseable {
  private static final Duration TIME_TO_CONNECT = Duration.ofSeconds(10);
  private static final int MOST_TRIES_WHEN_BUSY = 10;

  private final ServerAddress address;
  private final WebClient http;
  private final Requester requester;

  RpcClient(ServerAddress address) {
    this.address = address;
    http = new WebClient(address.network(), address.trust(), TIME_TO_CONNECT, Duration.ZERO);
    requester = Requester.UNNAMED;
  }

  /** On the same connections, with a reason and a key. The server takes the name from the login. */
  RpcClient(RpcClient shared, Requester requester) {
    address = shared.address;
    http = shared.http;
    this.requester = requester;
  }

  InputStream get(String path) throws IOException, InterruptedException {
    return send(request("GET", path, Map.of(), Body.NONE, Optional.empty()));
  }

  /** Saves an answer beside a file, for as long as it takes to put it in that file's place. */
  void download(String path, Path file, IOConsumer<DraftFile> place) {
    try (DraftFile draft = DraftFile.of(file)) {
      try (InputStream body = get(path);
          OutputStream out = Files.newOutputStream(draft.path())) {
        body.transferTo(out);
      }
      place.accept(draft);
    } catch (FileSystemException e) {
      throw new Refusal(Refusal.Reason.UNAVAILABLE, "cannot write %s (%s)".formatted(file, e), e);
    } catch (IOException | InterruptedException e) {
      throw lost(e);
    }
  }

  void delete(String path, Duration timeLimit) throws IOException, InterruptedException {
    send(request("DELETE", path, Map.of(), Body.NONE, Optional.of(timeLimit))).close();
  }

  <T> T call(String name, Class<T> result, Object... arguments) {
    return call(
        name, List.of(arguments), Optional.empty(), body -> RpcJson.MAPPER.readValue(body, result));
  }

  /**
   * Makes a call, and repeats it until the answer is there.
   *
   * @param packer writes the archive of the files among the arguments, if there are any
   */
  <T> T call(
      String name,
      List<Object> arguments,
      Optional<IOFunction<Path, UploadManifest>> packer,
      IOFunction<InputStream, T> reader) {
    String path = RpcJson.PATH + RpcJson.pathOf(name, arguments.size());
    List<JsonNode> json = arguments.stream().<JsonNode>map(RpcJson.MAPPER::valueToTree).toList();
    try (InputStream body =
        packer.isPresent()
            ? upload(path, json, packer.get())
            : post(path, ApiResponse.JSON, bodyOf(new RpcCall(json, Optional.empty())))) {
      return reader.apply(body);
    } catch (IOException | InterruptedException e) {
      throw lost(e);
    }
  }

  /** Makes a call whose result comes item by item. */
  <T> void stream(String name, Class<T> type, Consumer<? super T> reader, Object... arguments) {
    call(
        name,
        List.of(arguments),
        Optional.empty(),
        body -> {
          MappingIterator<T> items = RpcJson.MAPPER.readerFor(type).readValues(body);
          while (items.hasNextValue()) {
            reader.accept(items.nextValue());
          }
          return items;
        });
  }

  private InputStream upload(
      String path, List<JsonNode> arguments, IOFunction<Path, UploadManifest> packer)
      throws IOException, InterruptedException {
    String boundary = UUID.randomUUID().toString();
    String head = "\r\n--" + boundary + "\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n";
    Path archive = Files.createTempFile("orrery-upload-", "");
    try {
      List<Body> parts =
          List.of(
              text(head.formatted("call")),
              bodyOf(new RpcCall(arguments, Optional.of(packer.apply(archive)))),
              text(head.formatted("archive")),
              Body.of(archive),
              text("\r\n--" + boundary + "--\r\n"));
      return post(path, "multipart/form-data; boundary=" + boundary, Body.of(parts));
    } finally {
      Files.delete(archive);
    }
  }

  private static Body bodyOf(RpcCall call) throws IOException {
    return Body.of(RpcJson.MAPPER.writeValueAsBytes(call));
  }

  private static Body text(String text) {
    return Body.of(text.getBytes(UTF_8));
  }

  private InputStream post(String path, String type, Body body)
      throws IOException, InterruptedException {
    Map<String, String> headers = new HashMap<>(Map.of("Content-Type", type));
    requester.idempotencyKey().ifPresent(key -> headers.put("Idempotency-Key", key));
    String query =
        requester.reason().map(text -> "?_reason=" + URLEncoder.encode(text, UTF_8)).orElse("");
    return send(request("POST", path + query, headers, body, Optional.empty()));
  }

  private WebRequest request(
      String method, String path, Map<String, String> more, Body body, Optional<Duration> limit) {
    Map<String, String> headers = new HashMap<>(more);
    headers.putAll(address.credentials());
    headers.put(RpcJson.VERSION_HEADER, RpcJson.VERSION);
    URI url = URI.create(address.address().toString().replaceFirst("/$", "") + path);
    return new WebRequest(method, url, headers, body, limit);
  }

  private InputStream send(WebRequest request) throws IOException, InterruptedException {
    for (int busy = 1; ; ) {
      WebResponse response = http.send(request);
      int status = response.status();
      if (status == 200 || status == 204) {
        return response.body();
      } else if (response.isRedirect()) {
        response.close();
        throw new IOException("it redirects to " + WebUrls.originOf(response.location()));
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

  private static JsonNode errorIn(WebResponse response) throws IOException {
    try (InputStream body = response.body()) {
      return RpcJson.MAPPER.readTree(body);
    } catch (JsonProcessingException notOurs) {
      return RpcJson.MAPPER.missingNode();
    }
  }

  private Refusal refusalOf(int status, JsonNode error) throws JsonProcessingException {
    if (error.has("refused")) {
      return RpcJson.MAPPER.treeToValue(error.get("refused"), RpcCall.Refused.class).refusal();
    }
    String advice = status == 401 ? "; set ORRERY_USER and ORRERY_PASSWORD, or ORRERY_TOKEN" : "";
    return new Refusal(
        Refusal.Reason.UNAVAILABLE,
        "%s answered %d: %s%s"
            .formatted(
                address, status, error.path("message").asText("is it an Orrery server?"), advice));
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
        Refusal.Reason.UNAVAILABLE, "cannot talk to %s: %s".formatted(address, why), cause);
  }

  @Override
  public void close() {
    http.close();
  }
}
