package dev.orrery.plugins.ctx;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.net.DownloadException;
import dev.orrery.dsl.api.net.Downloader;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.spi.plugin.BlueprintResources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;

/**
 * Reads the files that operations and workflows name: those of the blueprint, and those at a URL.
 */
public final class ResourceReader {
  private static final Pattern UNSAFE = Pattern.compile("[^\\w.+-]|^\\.");
  private static final Pattern MAY_BE_LEFT_OUT =
      Pattern.compile("(?i)input|\\.(ya?ml|json|key|pem|conf)$");

  private final Duration silence;

  public ResourceReader() {
    this(Duration.ofSeconds(60));
  }

  /** A download fails when nothing has come for so long. */
  ResourceReader(Duration silence) {
    this.silence = silence;
  }

  /**
   * The bytes at a path or a URL.
   *
   * @throws NoSuchFileException if asking again would not help
   */
  public byte[] read(BlueprintResources blueprint, String path)
      throws IOException, InterruptedException {
    if (WebUrls.isWeb(path)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      download(blueprint, path, bytes, InMemoryLimit.LARGEST_BYTES);
      return bytes.toByteArray();
    }
    return InMemoryLimit.read(stored(blueprint, path), path);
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
    if (WebUrls.isWeb(path)) {
      try (OutputStream out = Files.newOutputStream(target, WRITE, TRUNCATE_EXISTING)) {
        download(blueprint, path, out, Long.MAX_VALUE);
      }
    } else {
      stored(blueprint, path).copyTo(target);
    }
  }

  /** A name for a copy of the resource that is safe in any shell and any locale. */
  public static String fileName(String path) {
    String file = WebUrls.shown(path);
    String name = UNSAFE.matcher(file.substring(file.lastIndexOf('/') + 1)).replaceAll("_");
    return name.isEmpty() ? "resource" : name;
  }

  private void download(BlueprintResources blueprint, String url, OutputStream target, long limit)
      throws IOException, InterruptedException {
    try {
      new Downloader(
              InheritedEnvironment.networkOf(blueprint), blueprint.allowedUrls(), silence, false)
          .copy(url, target, limit);
    } catch (DownloadException e) {
      throw switch (e.reason()) {
        case INVALID_URL, FORBIDDEN -> new NoSuchFileException(e.getMessage());
        case TOO_LARGE -> InMemoryLimit.tooLarge(WebUrls.shown(url));
        default -> new IOException(e.getMessage(), e);
      };
    }
  }
}
