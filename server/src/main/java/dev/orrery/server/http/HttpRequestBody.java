package dev.orrery.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.RequestBody;
import dev.orrery.rest.route.RequestFields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.pekko.http.javadsl.model.HttpEntity;
import org.apache.pekko.http.javadsl.model.HttpRequest;
import org.apache.pekko.http.javadsl.model.Multipart;
import org.apache.pekko.http.javadsl.unmarshalling.Unmarshaller;
import org.apache.pekko.http.scaladsl.model.EntityStreamSizeException;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.javadsl.FileIO;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.util.ByteString;

/**
 * A request's body. It is received before its route runs, with no thread waiting for it, and into
 * files unless it is small. Those files last as long as the route runs.
 */
public final class HttpRequestBody implements RequestBody {
  /** Every thread can work on a body of this size at once. */
  static final int SMALL = 64 * 1024;

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration TIME_TO_DISCARD = Duration.ofSeconds(10);
  private static final int MOST_PARTS = 8;

  private final HttpRequest request;
  private final Materializer streams;
  private final long longestText;
  private final Map<String, Path> parts = new ConcurrentHashMap<>();
  private final AtomicLong bytesInFiles = new AtomicLong();
  private volatile ByteString held = ByteString.emptyByteString();
  private volatile Optional<Path> saved = Optional.empty();
  private volatile boolean requested;
  private Optional<Path> folder = Optional.empty();

  HttpRequestBody(HttpRequest request, Materializer streams, long longestText) {
    this.request = request;
    this.streams = streams;
    this.longestText = longestText;
  }

  /** Done at once if the body came with the head. */
  CompletableFuture<?> receive(long limit) {
    OptionalLong length = request.entity().getContentLengthOption();
    if (length.orElse(0) > limit) {
      throw tooLarge(limit);
    }
    requested = true;
    HttpEntity entity = request.entity().withSizeLimit(limit);
    CompletionStage<?> received =
        isMultipart()
            ? saveParts(entity)
            : length.orElse(limit) <= SMALL ? hold(entity) : saveWhole(entity);
    return received
        .toCompletableFuture()
        .exceptionallyCompose(failure -> CompletableFuture.failedStage(explain(failure, limit)));
  }

  private CompletionStage<?> hold(HttpEntity entity) {
    CompletionStage<HttpEntity.Strict> whole =
        entity instanceof HttpEntity.Strict strict
            ? CompletableFuture.completedStage(strict)
            : entity.toStrict(LONGEST_PAUSE.toMillis(), streams);
    return whole.thenAccept(strict -> held = strict.getData());
  }

  private CompletionStage<?> saveWhole(HttpEntity entity) {
    Path file = newFile();
    saved = Optional.of(file);
    return save(entity, file);
  }

  private CompletionStage<?> saveParts(HttpEntity entity) {
    return Unmarshaller.entityToMultipartFormData()
        .unmarshal(entity, streams)
        .thenApply(form -> form.getParts().limit(MOST_PARTS).mapAsync(1, this::savePart))
        .thenCompose(saving -> saving.runWith(Sink.ignore(), streams));
  }

  private CompletionStage<?> savePart(Multipart.FormData.BodyPart part) {
    Path file = newFile();
    parts.put(part.getName(), file);
    return save(part.getEntity(), file);
  }

  private CompletionStage<?> save(HttpEntity entity, Path file) {
    return entity
        .getDataBytes()
        .idleTimeout(LONGEST_PAUSE)
        .runWith(FileIO.toPath(file), streams)
        .thenApply(written -> bytesInFiles.addAndGet(written.getCount()));
  }

  boolean isLarge() {
    return bytesInFiles.get() > SMALL;
  }

  public boolean isMultipart() {
    return request.entity().getContentType().mediaType().isMultipart();
  }

  public String text() {
    if (isMultipart()) {
      throw ApiError.bad("the body must be JSON, not a form");
    }
    return saved.map(this::textOf).orElseGet(held::utf8String);
  }

  @Override
  public RequestFields fields() {
    return RequestFields.parse(text());
  }

  @Override
  public Optional<RequestFields> uploadParameters() {
    return Optional.ofNullable(parts.get("params")).map(this::textOf).map(RequestFields::parse);
  }

  @Override
  public Optional<Path> upload(String part) throws IOException {
    if (isMultipart()) {
      return Optional.ofNullable(parts.get(part));
    }
    return saved.isPresent() ? saved : Optional.of(Files.write(newFile(), held.toArray()));
  }

  /** The parts of a form, by name. */
  public Map<String, Path> parts() {
    return Map.copyOf(parts);
  }

  /** Text has a lower limit than an upload, since it is read into memory. */
  public String textOf(Path part) {
    if (part.toFile().length() > longestText) {
      throw tooLarge(longestText);
    }
    return new String(Uncheck.apply(Files::readAllBytes, part), UTF_8);
  }

  @Override
  public synchronized Path newFile() {
    Path in =
        folder.orElseGet(() -> Uncheck.get(() -> Files.createTempDirectory("orrery-request-")));
    folder = Optional.of(in);
    return Uncheck.get(() -> Files.createTempFile(in, "part", ""));
  }

  private static Throwable explain(Throwable failure, long limit) {
    List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
    if (causes.stream().anyMatch(EntityStreamSizeException.class::isInstance)) {
      return tooLarge(limit);
    }
    // The disk's failures are the server's own.
    return causes.stream().anyMatch(IOException.class::isInstance)
        ? failure
        : ApiError.bad("the body is malformed, or did not arrive whole");
  }

  private static ApiError tooLarge(long limit) {
    return ApiError.tooLarge("the body is larger than the limit of %d bytes".formatted(limit));
  }

  /**
   * Removes the files. A client that is still sending hears no answer, so what it sends is thrown
   * away for a while, unless it waits for a 100 Continue.
   */
  synchronized CompletionStage<Boolean> finish() {
    folder.ifPresent(each -> FileUtils.deleteQuietly(each.toFile()));
    return requested || request.entity().isKnownEmpty() || request.getHeader("Expect").isPresent()
        ? CompletableFuture.completedStage(true)
        : request
            .entity()
            .withoutSizeLimit()
            .getDataBytes()
            .takeWithin(TIME_TO_DISCARD)
            .runWith(Sink.ignore(), streams)
            .handle((done, failure) -> true);
  }
}
