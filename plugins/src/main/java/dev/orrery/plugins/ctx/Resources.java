package dev.orrery.plugins.ctx;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.spi.plugin.BlueprintResources;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files that operations and workflows name: those of the blueprint, and those at a URL.
 */
public final class Resources {
  private static final Pattern URL = Pattern.compile("(?i)https?://.*");
  private static final Pattern UNSAFE = Pattern.compile("[^\\w.+-]|^\\.");
  private static final Pattern MAY_BE_LEFT_OUT =
      Pattern.compile("(?i)input|\\.(ya?ml|json|key|pem|conf)$");
  private static final int MOST_REDIRECTS = 5;

  private final Patience patience;
  private @Nullable HttpClient http;

  public Resources() {
    this(Duration.ofSeconds(60));
  }

  /** A download fails when nothing has come for so long. */
  Resources(Duration silence) {
    this.patience = new Patience(silence);
  }

  /**
   * The bytes at a path or a URL.
   *
   * @throws NoSuchFileException if asking again would not help
   */
  public byte[] read(BlueprintResources blueprint, String path)
      throws IOException, InterruptedException {
    if (URL.matcher(path).matches()) {
      return download(path, blueprint.allowedUrls(), HttpResponse.BodyHandlers.ofByteArray());
    }
    return WholeFiles.read(stored(blueprint, path), path);
  }

  /** A file of the blueprint, of any size. */
  public static FileContent stored(BlueprintResources blueprint, String path)
      throws NoSuchFileException {
    return blueprint.resourceFile(path).orElseThrow(() -> missing(path));
  }

  private static NoSuchFileException missing(String path) {
    String advice =
        MAY_BE_LEFT_OUT.matcher(path).find()
            ? "; inputs files and keys are not uploaded, unless .cfyignore has the line '!%s'"
                .formatted(path)
            : "";
    return new NoSuchFileException("the blueprint has no file '" + path + "'" + advice);
  }

  /** As {@link #read}, into a file, for what is too large to hold. */
  public void copy(BlueprintResources blueprint, String path, Path target)
      throws IOException, InterruptedException {
    if (URL.matcher(path).matches()) {
      download(
          path,
          blueprint.allowedUrls(),
          HttpResponse.BodyHandlers.ofFile(
              target, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING));
    } else {
      stored(blueprint, path).copyTo(target);
    }
  }

  /** A name for a copy of the resource that is safe in any shell and any locale. */
  public static String fileName(String path) {
    String file = URL.matcher(path).matches() ? path.replaceFirst("[?#].*", "") : path;
    String name = UNSAFE.matcher(file.substring(file.lastIndexOf('/') + 1)).replaceAll("_");
    return name.isEmpty() ? "resource" : name;
  }

  private <T> T download(String url, AllowedUrls allowed, HttpResponse.BodyHandler<T> reader)
      throws IOException, InterruptedException {
    // Credentials and signatures stay out of messages.
    String shown = url.replaceFirst("//[^/]*@", "//").replaceFirst("\\?.*", "");
    HttpResponse<T> response;
    try {
      response = follow(URI.create(url), allowed, reader, MOST_REDIRECTS);
    } catch (IllegalArgumentException e) {
      throw new NoSuchFileException("'%s' is not a valid URL".formatted(shown));
    } catch (NoSuchFileException e) {
      throw new NoSuchFileException("cannot download %s: %s".formatted(shown, e.getMessage()));
    } catch (HttpTimeoutException e) {
      throw new IOException("cannot download %s: %s".formatted(shown, e.getMessage()), e);
    } catch (IOException e) {
      throw new IOException("cannot download %s: %s".formatted(shown, e), e);
    }
    if (response.statusCode() != 200) {
      throw new IOException("cannot download %s: HTTP %d".formatted(shown, response.statusCode()));
    }
    return response.body();
  }

  /** The client would follow a redirect without asking whether its target is allowed. */
  private <T> HttpResponse<T> follow(
      URI url, AllowedUrls allowed, HttpResponse.BodyHandler<T> reader, int redirectsLeft)
      throws IOException, InterruptedException {
    if (!allowed.allows(url)) {
      throw new NoSuchFileException(AllowedUrls.ADVICE);
    }
    HttpResponse<T> response = patience.send(http(), HttpRequest.newBuilder(url).build(), reader);
    Optional<URI> next =
        response
            .headers()
            .firstValue("Location")
            .filter(any -> response.statusCode() / 100 == 3 && redirectsLeft > 0)
            .map(url::resolve)
            .filter(
                to ->
                    url.getScheme().equalsIgnoreCase("http")
                        || "https".equalsIgnoreCase(to.getScheme()));
    return next.isPresent() ? follow(next.get(), allowed, reader, redirectsLeft - 1) : response;
  }

  private synchronized HttpClient http() {
    if (http == null) {
      http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }
    return http;
  }
}
