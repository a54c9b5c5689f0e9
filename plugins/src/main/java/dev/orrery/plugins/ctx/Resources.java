package dev.orrery.plugins.ctx;

import dev.orrery.spi.plugin.Invocation;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files that operations and workflows name: those of the blueprint, and those at a URL.
 */
public final class Resources {
  private static final Pattern URL = Pattern.compile("(?i)https?://.*");
  private static final Pattern UNSAFE = Pattern.compile("[^\\w.+-]|^\\.");
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private @Nullable HttpClient http;

  /**
   * The bytes at a path or a URL.
   *
   * @throws NoSuchFileException if asking again would not help
   */
  public byte[] read(Invocation invocation, String path) throws IOException, InterruptedException {
    return read(path, invocation::resource);
  }

  /** The same, with the blueprint's files from elsewhere. */
  public byte[] read(String path, Function<String, Optional<byte[]>> files)
      throws IOException, InterruptedException {
    if (URL.matcher(path).matches()) {
      return download(path);
    }
    return files
        .apply(path)
        .orElseThrow(() -> new NoSuchFileException("the blueprint has no file '" + path + "'"));
  }

  /** A name for a copy of the resource that is safe in any shell and any locale. */
  public static String fileName(String path) {
    String file = URL.matcher(path).matches() ? path.replaceFirst("[?#].*", "") : path;
    String name = UNSAFE.matcher(file.substring(file.lastIndexOf('/') + 1)).replaceAll("_");
    return name.isEmpty() ? "resource" : name;
  }

  private byte[] download(String url) throws IOException, InterruptedException {
    // Credentials and signatures stay out of messages.
    String shown = url.replaceFirst("//[^/]*@", "//").replaceFirst("\\?.*", "");
    HttpResponse<byte[]> response;
    try {
      HttpRequest request = HttpRequest.newBuilder(URI.create(url)).timeout(PATIENCE).build();
      response = http().send(request, HttpResponse.BodyHandlers.ofByteArray());
    } catch (IllegalArgumentException e) {
      throw new NoSuchFileException("'%s' is not a valid URL".formatted(shown));
    } catch (IOException e) {
      throw new IOException("cannot download %s: %s".formatted(shown, e), e);
    }
    if (response.statusCode() != 200) {
      throw new IOException("cannot download %s: HTTP %d".formatted(shown, response.statusCode()));
    }
    return response.body();
  }

  private synchronized HttpClient http() {
    if (http == null) {
      http =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .followRedirects(HttpClient.Redirect.NORMAL)
              .build();
    }
    return http;
  }
}
