package dev.orrery.dsl.api.imports;

import dev.orrery.dsl.api.net.NetworkSettings;
import java.time.Duration;
import java.util.Map;

/**
 * How imports are reached.
 *
 * @param offline whether an import that needs a download is refused
 * @param timeout for one whole download, with its redirects
 * @param rewrites from the start of an import to what replaces it: the start of an {@code http(s)}
 *     URL, or the path of a folder or a file. The longest that fits is taken.
 */
public record ImportSettings(
    boolean offline,
    Duration timeout,
    Map<String, String> rewrites,
    AllowedUrls allowedUrls,
    NetworkSettings network) {
  /** No downloads and no rules. */
  public static final ImportSettings OFFLINE =
      new ImportSettings(true, Duration.ZERO, Map.of(), AllowedUrls.ANY);

  public ImportSettings {
    rewrites = Map.copyOf(rewrites);
  }

  /** With the proxies and the CA bundle of this process's environment. */
  public ImportSettings(
      boolean offline, Duration timeout, Map<String, String> rewrites, AllowedUrls allowedUrls) {
    this(offline, timeout, rewrites, allowedUrls, NetworkSettings.of(System.getenv()));
  }
}
