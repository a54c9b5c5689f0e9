package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.ImportSettings;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Downloads each URL once, and remembers how that went. */
public final class Downloads {
  private final ImportSettings settings;
  private final Map<URI, Download> done = new HashMap<>();
  private final Map<URI, Unreachable> failed = new HashMap<>();

  public Downloads(ImportSettings settings) {
    this.settings = settings;
  }

  /** Saves what may be large, and does not remember it. */
  public void save(URI url, Path file, long limit) throws Unreachable {
    requireReachable(url);
    new Transfer(url, settings).save(file, limit);
  }

  private void requireReachable(URI url) throws Unreachable {
    Urls.requireServer(url);
    if (settings.offline()) {
      throw new Unreachable(
          "offline-import",
          "cannot download " + Urls.shown(url.toString()) + " while offline",
          "import a copy by its path, or add a rewrite rule that leads to one");
    }
  }

  synchronized Download get(URI url) throws Unreachable {
    requireReachable(url);
    Unreachable failure = failed.get(url);
    if (failure != null) {
      throw failure;
    }
    Download download = done.get(url);
    if (download == null) {
      try {
        download = new Transfer(url, settings).run();
      } catch (Unreachable e) {
        failed.put(url, e);
        throw e;
      }
      done.put(url, download);
      done.putIfAbsent(download.url(), download);
    }
    return download;
  }
}
