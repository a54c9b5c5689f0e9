package dev.orrery.engine.runtime;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.net.WebUrls;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Who is told what happens, and how. {@code orrery-defaults.conf} says what each setting means. */
public record NotificationSettings(
    AllowedUrls allowedUrls,
    Duration timeout,
    Duration retryInterval,
    Duration longestRetryInterval,
    Optional<Path> hooksFile,
    Duration hookTimeout,
    Optional<Collector> collector) {
  private static final Duration SHORTEST = Duration.ofMillis(10);
  private static final Pattern HEADER = Pattern.compile("([\\w-]+)\\s*:\\s*(\\p{Print}*)");

  /** Where traces go. */
  public record Collector(URI url, Map<String, String> headers, String serviceName) {
    /** The headers may hold credentials. */
    @Override
    public String toString() {
      return WebUrls.originOf(url);
    }
  }

  static NotificationSettings of(Config config) {
    String allowed = "orrery.webhooks.allowed-urls";
    return new NotificationSettings(
        new AllowedUrls(
            Optional.of(
                config.getStringList(allowed).stream()
                    .map(prefix -> EngineSettings.prefixOf(prefix, allowed))
                    .toList())),
        EngineSettings.atLeast(SHORTEST, config, "orrery.webhooks.timeout"),
        EngineSettings.atLeast(SHORTEST, config, "orrery.webhooks.retry-interval"),
        EngineSettings.atLeast(SHORTEST, config, "orrery.webhooks.longest-retry-interval"),
        Optional.of("orrery.hooks.file")
            .filter(config::hasPath)
            .map(path -> SettingFiles.at(path, config)),
        EngineSettings.atLeast(SHORTEST, config, "orrery.hooks.timeout"),
        Optional.of("orrery.traces.url")
            .filter(config::hasPath)
            .map(
                path ->
                    new Collector(
                        EngineSettings.prefixOf(config.getString(path), path),
                        headers(config),
                        config.getString("orrery.traces.service-name"))));
  }

  private static Map<String, String> headers(Config config) {
    String path = "orrery.traces.headers";
    Map<String, String> headers = new HashMap<>();
    for (String line : config.getStringList(path)) {
      Matcher parts = HEADER.matcher(line.strip());
      if (!parts.matches()) {
        throw new ConfigException.BadValue(path, "write each header as \"NAME: VALUE\"");
      }
      headers.put(parts.group(1), parts.group(2));
    }
    return headers;
  }
}
