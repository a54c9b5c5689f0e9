package dev.orrery.engine;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.engine.operation.RetryPolicy;
import java.time.Duration;

/** The engine's settings. {@code orrery-defaults.conf} says what each means. */
public record EngineSettings(
    int concurrency, RetryPolicy retries, Duration failureGrace, Duration resendInterval) {

  /** The given settings, with the defaults for the rest. */
  public static Config withDefaults(Config given) {
    Config defaults =
        ConfigFactory.parseResources(EngineSettings.class.getClassLoader(), "orrery-defaults.conf");
    return given.withFallback(defaults).resolve();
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
          atLeast(Duration.ofMillis(10), config, "orrery.resend-interval"));
    } catch (ConfigException e) {
      throw new Refusal(Refusal.Reason.INVALID, "a setting is wrong: " + e.getMessage(), e);
    }
  }

  private static int atLeast(int least, Config config, String path) {
    if (config.getInt(path) < least) {
      throw new ConfigException.BadValue(path, "it must be at least " + least);
    }
    return config.getInt(path);
  }

  private static Duration atLeast(Duration least, Config config, String path) {
    if (config.getDuration(path).compareTo(least) < 0) {
      throw new ConfigException.BadValue(path, "it must be at least " + least.toMillis() + " ms");
    }
    return config.getDuration(path);
  }
}
