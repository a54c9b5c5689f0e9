package dev.orrery.rest.route;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;

/** A route's answer. */
public record ApiResponse(
    int status, String mediaType, Content content, Map<String, String> headers) {
  public static final String JSON = "application/json";
  private static final int LARGEST_HELD = 256 * 1024;

  /** A body. */
  public sealed interface Content {}

  public record Bytes(ByteBuffer all) implements Content {}

  /** Deleted once it is sent. */
  public record Spooled(Path file) implements Content {}

  /** JSON for an execution, whose sensitive parts are still marked or encrypted. */
  public record Marked(Value json) implements Content {}

  /** What only an HTTP server can send. */
  public non-sealed interface Streamed extends Content {}

  /** Writes a body that may be too large to hold. */
  public interface Writer {
    void writeTo(Path file) throws IOException;
  }

  public static ApiResponse json(int status, Value body) {
    return bytes(status, JSON, ValueJson.plainBytes(body));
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

  /** The same, with a large body in a file, since its reader may be slow. */
  public ApiResponse offTheHeap() {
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
