package dev.orrery.app.http.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;
import org.apache.pekko.stream.javadsl.JavaFlowSupport;
import org.apache.pekko.stream.javadsl.Source;

/** A route's answer. */
public record ApiResponse(
    int status, String mediaType, Content content, Map<String, String> headers) {
  public static final String JSON = "application/json";
  static final String CHANGED = "changed";
  private static final int LARGEST_HELD = 256 * 1024;

  /** A body. */
  public sealed interface Content {}

  record Bytes(ByteBuffer all) implements Content {}

  /** Deleted once it is sent. */
  record Spooled(Path file) implements Content {}

  /** The heartbeat is sent in pauses, so that nothing on the way takes the connection for dead. */
  record Feed(Source<String, ?> texts, String heartbeat) implements Content {}

  /** Signals that something has changed, for a WebSocket or as server-sent events. */
  record Changes(Source<String, ?> signals) implements Content {}

  /** JSON that holds no thread until it is there. */
  record Later(CompletionStage<ApiResponse> response) implements Content {}

  /** Writes a body that may be too large to hold. */
  public interface Writer {
    void writeTo(Path file) throws IOException;
  }

  public static ApiResponse json(int status, Value body) {
    return text(status, JSON, ValueJson.plain(body));
  }

  public static ApiResponse text(int status, String mediaType, String body) {
    return bytes(status, mediaType, body.getBytes(UTF_8));
  }

  public static ApiResponse bytes(int status, String mediaType, byte[] body) {
    return new ApiResponse(status, mediaType, new Bytes(ByteBuffer.wrap(body)), Map.of());
  }

  public static ApiResponse empty() {
    return bytes(204, JSON, new byte[0]);
  }

  public static ApiResponse spooled(String mediaType, Writer writer) throws IOException {
    Path file = Files.createTempFile("orrery-response-", "");
    try {
      writer.writeTo(file);
      return new ApiResponse(200, mediaType, new Spooled(file), Map.of());
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  public static <T> ApiResponse feed(
      String mediaType, Flow.Publisher<T> items, Function<T, String> text, String heartbeat) {
    return feed(mediaType, JavaFlowSupport.Source.fromPublisher(items).map(text::apply), heartbeat);
  }

  public static ApiResponse feed(String mediaType, Source<String, ?> texts, String heartbeat) {
    return new ApiResponse(200, mediaType, new Feed(texts, heartbeat), Map.of());
  }

  /**
   * Messages that only say that something has changed, five a second at most.
   *
   * @param listen is given what to run at each change, and gives what ends the listening
   */
  public static ApiResponse changes(UnaryOperator<Runnable> listen) {
    Source<String, ?> signals =
        Source.<String>queue(1)
            .mapMaterializedValue(queue -> listen.apply(() -> queue.offer(CHANGED)))
            .throttle(1, Duration.ofMillis(200))
            .watchTermination((end, ended) -> ended.whenComplete((done, failure) -> end.run()));
    return new ApiResponse(200, "text/event-stream", new Changes(signals), Map.of());
  }

  public static ApiResponse later(CompletionStage<ApiResponse> response) {
    return new ApiResponse(200, JSON, new Later(response), Map.of());
  }

  /** The same, with a large body in a file, since its reader may be slow. */
  ApiResponse offTheHeap() {
    if (!(content instanceof Bytes bytes) || bytes.all().remaining() <= LARGEST_HELD) {
      return this;
    }
    ApiResponse inFile =
        Uncheck.get(() -> spooled(mediaType, file -> Files.write(file, bytes.all().array())));
    return new ApiResponse(status, mediaType, inFile.content(), headers);
  }

  public ApiResponse with(String header, String value) {
    Map<String, String> more = new LinkedHashMap<>(headers);
    more.put(header, value);
    return new ApiResponse(status, mediaType, content, more);
  }

  /** Has a browser or {@code cfy} save it under this name. */
  public ApiResponse savedAs(String fileName) {
    return with(
        "Content-Disposition", "attachment; filename=" + fileName.replaceAll("[^\\w.-]", "_"));
  }
}
