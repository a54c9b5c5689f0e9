package dev.orrery.plugins.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.typesafe.config.ConfigFactory;
import dev.orrery.plugins.standard.StandardPlugins;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a plugin, and a folder for its scripts' own files. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithPlugin {
  @TempDir Path temporary;
  @TempDir Path work;
  Plugin plugin;

  @BeforeEach
  void makePlugin() {
    plugin = StandardPlugins.plugins(ConfigFactory.empty(), temporary).get(0);
  }

  @AfterEach
  void closePlugin() {
    plugin.close();
  }

  /** What a script that must succeed prints. */
  List<String> outputOf(TestInvocation invocation) throws Exception {
    Outcome outcome = plugin.run(invocation.input("work", work));
    assertThat(outcome).as("stderr: %s", invocation.err()).isEqualTo(Outcome.done());
    return invocation.out();
  }

  static String sh(String command) throws IOException, InterruptedException {
    Process shell = new ProcessBuilder("/bin/sh", "-c", command).start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8).strip();
    shell.waitFor();
    return output;
  }

  static void assumePython() throws IOException, InterruptedException {
    assumeTrue(!sh("command -v python3").isEmpty(), "python3 is not installed");
  }
}
