package dev.orrery.plugins.script;

import dev.orrery.spi.plugin.Plugin;
import java.nio.file.Path;

/** A JVM for tests to kill, or to start in another environment. It runs one script. */
final class OneScript {
  static final String WORD = "grüße 世界";

  private OneScript() {}

  public static void main(String[] arguments) throws Exception {
    Path work = Path.of(arguments[1]);
    try (Plugin plugin = WithPlugin.scriptPlugin(Path.of(arguments[0]), work)) {
      TestInvocation run = TestInvocation.shell(arguments[2]);
      System.out.println(plugin.run(run.input("work", work).input("word", WORD)));
    }
  }
}
