package dev.orrery.plugins.script;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.plugins.standard.StandardPlugins;
import dev.orrery.spi.plugin.Plugin;
import java.nio.file.Path;

/** A JVM for tests to kill, or to start in another environment. It runs one script. */
final class OneScript {
  static final String WORD = "grüße 世界";

  private OneScript() {}

  public static void main(String[] arguments) throws Exception {
    Path work = Path.of(arguments[1]);
    Config settings =
        ConfigFactory.parseString(System.getenv().getOrDefault("SETTINGS", "")).resolve();
    try (Plugin plugin = StandardPlugins.plugins(settings, Path.of(arguments[0])).get(0)) {
      TestInvocation run = TestInvocation.shell(arguments[2]);
      System.out.println(plugin.run(run.input("work", work).input("word", WORD)));
    }
  }
}
