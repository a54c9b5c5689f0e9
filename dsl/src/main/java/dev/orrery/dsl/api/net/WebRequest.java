package dev.orrery.dsl.api.net;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One HTTP request.
 *
 * @param timeLimit for all of it, up to the last byte of the answer
 */
public record WebRequest(
    String method, URI url, Map<String, String> headers, Body body, Optional<Duration> timeLimit) {
  /** The headers and the URL may hold credentials. */
  @Override
  public String toString() {
    return method + " " + WebUrls.shown(url.toString());
  }

  /** What is sent, which can be sent again. */
  public record Body(long length, Writer writer) {
    public static final Body NONE = of(new byte[0]);

    public static Body of(byte[] bytes) {
      return new Body(bytes.length, out -> out.write(bytes));
    }

    public static Body of(Path file) throws IOException {
      return new Body(Files.size(file), out -> Files.copy(file, out));
    }

    /** One after the other. */
    public static Body of(List<Body> parts) {
      return new Body(
          parts.stream().mapToLong(Body::length).sum(),
          out -> {
            for (Body part : parts) {
              part.writer().writeTo(out);
            }
          });
    }
  }

  /** Writes a body. */
  public interface Writer {
    void writeTo(OutputStream out) throws IOException;
  }
}
