package dev.orrery.engine.runtime;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.imports.AllowedUrls;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.instance.state.RetryPolicy;
import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The engine's settings. {@code orrery-defaults.conf} says what each means. */
public record EngineSettings(
    int concurrency,
    RetryPolicy retries,
    Duration failureGrace,
    Optional<Long> executionMemory,
    Duration resendInterval,
    Duration safetyInterval,
    Pattern credentialNames,
    Optional<Duration> logRetention,
    Value.Dict providerContext,
    ImportSettings imports,
    NotificationSettings notifications) {

  private static final Config DEFAULTS =
      ConfigFactory.parseResources(EngineSettings.class.getClassLoader(), "orrery-defaults.conf");

  /** How seldom a request is sent again while nothing happens. */
  public Duration longestResendInterval() {
    return Collections.max(List.of(resendInterval, safetyInterval));
  }

  /** The given settings, with the defaults for the rest. */
  public static Config withDefaults(Config given) {
    return given.withFallback(DEFAULTS).resolve();
  }

  /**
   * Reads the settings under {@code orrery}.
   *
   * @throws Refusal if one is wrong
   */
  public static EngineSettings of(Config given) {
    try {
      Config config = withDefaults(given);
      return new EngineSettings(
          atLeast(1, config, "orrery.operations.concurrency"),
          new RetryPolicy(
              atLeast(-1, config, "orrery.operations.retries"),
              atLeast(Duration.ZERO, config, "orrery.operations.retry-interval")),
          atLeast(Duration.ZERO, config, "orrery.executions.failure-grace"),
          Optional.of("orrery.executions.memory").filter(config::hasPath).map(config::getBytes),
          atLeast(Duration.ofMillis(10), config, "orrery.resend-interval"),
          atLeast(Duration.ofMillis(10), config, "orrery.safety-interval"),
          pattern(config, "orrery.sensitive-names"),
          Optional.of("orrery.logs.retention")
              .filter(config::hasPath)
              .map(path -> atLeast(Duration.ofSeconds(1), config, path)),
          dict(config.getObject("orrery.provider-context")),
          imports(config),
          NotificationSettings.of(config));
    } catch (ConfigException e) {
      throw wrong(e);
    }
  }

  private static Value.Dict dict(ConfigObject object) {
    return (Value.Dict) ValueJson.parse(object.render(ConfigRenderOptions.concise()));
  }

  /**
   * Reads only the settings under {@code orrery.imports}.
   *
   * @throws Refusal if one is wrong
   */
  public static ImportSettings importsOf(Config given) {
    try {
      return imports(withDefaults(given));
    } catch (ConfigException e) {
      throw wrong(e);
    }
  }

  private static Refusal wrong(ConfigException e) {
    return new Refusal(Refusal.Reason.INVALID, "a setting is wrong: " + e.getMessage(), e);
  }

  private static ImportSettings imports(Config config) {
    String path = "orrery.imports.rewrite";
    Map<String, String> rewrites = new HashMap<>();
    for (Config rule : config.getConfigList(path)) {
      if (!rule.root().keySet().equals(Set.of("from", "to"))
          || rule.getString("from").isEmpty()
          || rule.getString("to").isEmpty()) {
        throw new ConfigException.BadValue(
            rule.origin(), path, "a rule has a 'from' and a 'to', and no more");
      }
      if (rewrites.put(rule.getString("from"), targetOf(rule)) != null) {
        throw new ConfigException.BadValue(rule.origin(), path, "two rules have the same 'from'");
      }
    }
    return new ImportSettings(
        config.getBoolean("orrery.imports.offline"),
        atLeast(Duration.ofMillis(1), config, "orrery.imports.timeout"),
        rewrites,
        allowedUrls(config, rewrites.values()),
        new NetworkSettings(
            System.getenv(),
            Path.of(""),
            Optional.of("orrery.imports.ca-file")
                .filter(config::hasPath)
                .map(file -> SettingFiles.at(file, config))));
  }

  /** Whoever wrote a rewrite rule has allowed where it leads. */
  private static AllowedUrls allowedUrls(Config config, Collection<String> rewrittenTo) {
    String path = "orrery.imports.allowed-urls";
    if (config.getIsNull(path)) {
      return AllowedUrls.ANY;
    }
    return new AllowedUrls(
        Optional.of(
            Stream.concat(
                    config.getStringList(path).stream(),
                    rewrittenTo.stream().filter(WebUrls::isWeb))
                .map(prefix -> prefixOf(prefix, path))
                .toList()));
  }

  static URI prefixOf(String text, String path) {
    try {
      return WebUrls.parseWeb(text);
    } catch (URISyntaxException e) {
      throw new ConfigException.BadValue(
          path, "'%s' is no http(s) URL".formatted(WebUrls.shown(text)));
    }
  }

  /** A relative path counts from the file that holds the rule. */
  private static String targetOf(Config rule) {
    String to = rule.getString("to").replaceFirst("^file:(//)?", "");
    String file = rule.origin().filename();
    return file == null || WebUrls.isWeb(to) || new File(to).isAbsolute()
        ? to
        : new File(new File(file).getParentFile(), to).getPath();
  }

  private static Pattern pattern(Config config, String path) {
    try {
      return Pattern.compile(config.getString(path), Pattern.CASE_INSENSITIVE);
    } catch (PatternSyntaxException e) {
      throw new ConfigException.BadValue(
          path, "it is no regular expression: " + e.getDescription(), e);
    }
  }

  private static int atLeast(int least, Config config, String path) {
    if (config.getInt(path) < least) {
      throw new ConfigException.BadValue(path, "it must be at least " + least);
    }
    return config.getInt(path);
  }

  static Duration atLeast(Duration least, Config config, String path) {
    if (config.getDuration(path).compareTo(least) < 0) {
      throw new ConfigException.BadValue(path, "it must be at least " + least.toMillis() + " ms");
    }
    return config.getDuration(path);
  }
}
