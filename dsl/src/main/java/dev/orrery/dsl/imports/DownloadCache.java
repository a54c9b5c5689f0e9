package dev.orrery.dsl.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.net.DownloadException;
import dev.orrery.dsl.api.net.Downloader;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.yaml.SourceText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Downloads each URL once, and remembers how that went. */
public final class DownloadCache {
  private static final String ADVICE = "check the URL, or import a copy by its path";

  private final ImportSettings settings;
  private final Map<URI, DownloadedFile> done = new HashMap<>();
  private final Map<URI, UnresolvedImport> failed = new HashMap<>();

  public DownloadCache(ImportSettings settings) {
    this.settings = settings;
  }

  /** Saves what may be large, and does not remember it. */
  public void save(URI url, Path file, long limit) throws UnresolvedImport {
    requireReachable(url);
    try (OutputStream out = Files.newOutputStream(file)) {
      copy(url, out, limit);
    } catch (IOException e) {
      throw failure(url, String.valueOf(e.getMessage()));
    }
  }

  private void requireReachable(URI url) throws UnresolvedImport {
    try {
      WebUrls.parseWeb(url.toString());
    } catch (URISyntaxException e) {
      throw ImportUrls.invalid(e.getReason());
    }
    if (settings.offline()) {
      throw new UnresolvedImport(
          "offline-import",
          "cannot download " + WebUrls.shown(url.toString()) + " while offline",
          "import a copy by its path, or add a rewrite rule that leads to one");
    }
  }

  synchronized DownloadedFile get(URI url) throws UnresolvedImport {
    requireReachable(url);
    UnresolvedImport failure = failed.get(url);
    if (failure != null) {
      throw failure;
    }
    DownloadedFile download = done.get(url);
    if (download == null) {
      try {
        download = text(url);
      } catch (UnresolvedImport e) {
        failed.put(url, e);
        throw e;
      }
      done.put(url, download);
      done.putIfAbsent(download.url(), download);
    }
    return download;
  }

  private DownloadedFile text(URI url) throws UnresolvedImport {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    URI found = copy(url, bytes, SourceText.LARGEST_FILE);
    try {
      return new DownloadedFile(
          found, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString());
    } catch (CharacterCodingException e) {
      throw failure(url, "it is not UTF-8 text");
    }
  }

  private URI copy(URI url, OutputStream target, long limit) throws UnresolvedImport {
    try {
      return new Downloader(settings.network(), settings.allowedUrls(), settings.timeout(), true)
          .copy(url.toString(), target, limit);
    } catch (DownloadException e) {
      String message = String.valueOf(e.getMessage());
      throw switch (e.reason()) {
        case FORBIDDEN ->
            new UnresolvedImport(
                "forbidden-import",
                message,
                "put a copy in the blueprint, and import it by its path");
        case TIMED_OUT ->
            new UnresolvedImport(
                "failed-download",
                message,
                "try again, or raise the setting orrery.imports.timeout");
        default -> new UnresolvedImport("failed-download", message, ADVICE);
      };
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure(url, "it was interrupted");
    }
  }

  private static UnresolvedImport failure(URI url, String why) {
    return new UnresolvedImport(
        "failed-download", "cannot download " + WebUrls.shown(url.toString()) + ": " + why, ADVICE);
  }
}
