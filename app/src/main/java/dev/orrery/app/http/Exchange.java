package dev.orrery.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.StreamSupport;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.pekko.http.javadsl.model.AttributeKeys;
import org.apache.pekko.http.javadsl.model.HttpEntity;
import org.apache.pekko.http.javadsl.model.HttpHeader;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.Multipart;
import org.apache.pekko.http.javadsl.model.RemoteAddress;
import org.apache.pekko.http.javadsl.model.headers.Cookie;
import org.apache.pekko.http.javadsl.model.headers.HttpCookiePair;
import org.apache.pekko.http.javadsl.model.ws.WebSocketUpgrade;
import org.apache.pekko.http.javadsl.unmarshalling.Unmarshaller;
import org.apache.pekko.http.scaladsl.model.EntityStreamSizeException;
import org.apache.pekko.http.scaladsl.model.IllegalUriException;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.FileIO;
import org.apache.pekko.stream.javadsl.Sink;

/** A request as it came. Its body is read when it is asked for, on the asker's thread. */
public final class Exchange {
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final int MOST_PARTS = 8;

  private final HttpRequest request;
  private final Materializer streams;
  private final ServerSettings settings;
  private Optional<Path> scratch = Optional.empty();
  private boolean read;

  Exchange(HttpRequest request, Materializer streams, ServerSettings settings) {
    this.request = request;
    this.streams = streams;
    this.settings = settings;
  }

  public String method() {
    return request.method().value();
  }

  List<String> segments() {
    List<String> segments = new ArrayList<>();
    request.getUri().pathSegments().forEach(segments::add);
    return segments;
  }

  Map<String, List<String>> query() {
    try {
      Map<String, List<String>> query = new LinkedHashMap<>();
      request
          .getUri()
          .query()
          .toList()
          .forEach(
              each ->
                  query
                      .computeIfAbsent(each.first(), name -> new ArrayList<>())
                      .add(each.second()));
      return query;
    } catch (IllegalUriException e) {
      throw ApiError.bad("the query is malformed");
    }
  }

  public Optional<String> header(String name) {
    return request.getHeader(name).map(HttpHeader::value);
  }

  public Optional<String> cookie(String name) {
    return request.getHeader(Cookie.class).stream()
        .flatMap(header -> StreamSupport.stream(header.getCookies().spliterator(), false))
        .filter(cookie -> cookie.name().equals(name))
        .map(HttpCookiePair::value)
        .findFirst();
  }

  /** Present if the client asks for a WebSocket. */
  Optional<WebSocketUpgrade> upgrade() {
    return request.getAttribute(AttributeKeys.webSocketUpgrade);
  }

  /** Any page may open a WebSocket to any server, and read from it. */
  public boolean isSocketOfAnotherOrigin() {
    return upgrade().isPresent()
        && !header("Origin")
            .map(origin -> origin.replaceFirst("^https?://", ""))
            .equals(header("Host"));
  }

  /** The client's. */
  public String address() {
    return request
        .getAttribute(AttributeKeys.remoteAddress)
        .flatMap(RemoteAddress::getAddress)
        .map(InetAddress::getHostAddress)
        .orElse("");
  }

  /** The name by which the client reached this server. */
  public String host() {
    return request.getUri().host().address();
  }

  public boolean isMultipart() {
    return request.entity().getContentType().mediaType().isMultipart();
  }

  public String text() {
    long limit = settings.largestBody();
    return await(entity(limit).toStrict(LONGEST_PAUSE.toMillis(), limit, streams), limit)
        .getData()
        .utf8String();
  }

  /** The body, in a file that lasts as long as the route runs. */
  public Path file() throws IOException {
    Path file = newFile();
    await(save(entity(settings.largestUpload()), file), settings.largestUpload());
    return file;
  }

  /** The parts of a form, by name, in such files. */
  public Map<String, Path> parts() {
    Map<String, Path> parts = new ConcurrentHashMap<>();
    long limit = settings.largestUpload();
    Multipart.FormData form =
        await(Unmarshaller.entityToMultipartFormData().unmarshal(entity(limit), streams), limit);
    await(
        form.getParts()
            .limit(MOST_PARTS)
            .mapAsync(
                1,
                part -> {
                  Path file = newFile();
                  parts.put(part.getName(), file);
                  return save(part.getEntity(), file);
                })
            .runWith(Sink.ignore(), streams),
        limit);
    return parts;
  }

  /** The text of a part, which has the same limit as a body. */
  public String textOf(Path part) throws IOException {
    if (Files.size(part) > settings.largestBody()) {
      throw tooLarge(settings.largestBody());
    }
    return new String(Files.readAllBytes(part), UTF_8);
  }

  /** An empty file that lasts as long as the route runs. */
  public synchronized Path newFile() throws IOException {
    if (scratch.isEmpty()) {
      scratch = Optional.of(Files.createTempDirectory("orrery-request-"));
    }
    return Files.createTempFile(scratch.get(), "part", "");
  }

  private CompletionStage<?> save(HttpEntity entity, Path file) {
    return entity.getDataBytes().idleTimeout(LONGEST_PAUSE).runWith(FileIO.toPath(file), streams);
  }

  private HttpEntity entity(long limit) {
    if (request.entity().getContentLengthOption().orElse(0) > limit) {
      throw tooLarge(limit);
    }
    read = true;
    return request.entity().withSizeLimit(limit);
  }

  private static <T> T await(CompletionStage<T> reading, long limit) {
    try {
      return reading.toCompletableFuture().join();
    } catch (CompletionException e) {
      for (Throwable cause : ExceptionUtils.getThrowableList(e)) {
        if (cause instanceof EntityStreamSizeException
            || String.valueOf(cause.getMessage()).contains("too large")) {
          throw tooLarge(limit);
        }
      }
      throw ApiError.bad("the body is malformed, or did not arrive whole");
    }
  }

  private static ApiError tooLarge(long limit) {
    return new ApiError(
        413,
        "request_too_large_error",
        "the body is larger than the limit of %d bytes".formatted(limit));
  }

  /**
   * A client that is still sending hears no answer, so the rest of its body is taken, for a while.
   */
  synchronized CompletionStage<Boolean> finish() {
    scratch.ifPresent(folder -> FileUtils.deleteQuietly(folder.toFile()));
    return read || request.entity().isKnownEmpty()
        ? CompletableFuture.completedStage(true)
        : request
            .entity()
            .getDataBytes()
            .takeWithin(LONGEST_PAUSE)
            .runWith(Sink.ignore(), streams)
            .handle((done, failure) -> true);
  }
}
