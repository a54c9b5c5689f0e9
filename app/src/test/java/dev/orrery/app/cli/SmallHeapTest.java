package dev.orrery.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
  @Test
  void aSmallHeapLowersTheCompilersLimitsAndSaysSo(@TempDir Path folder) throws Exception {
    CliFixture cli = new CliFixture(folder);
    cli.environment.put("JAVA_TOOL_OPTIONS", "-Xmx64m");
    Path blueprint =
        cli.write(
            "big/blueprint.yaml",
            "#\n".repeat(1_000_000) + "dsl_definitions:\n" + "- {a: 1}\n".repeat(300_000));

    try (OrreryProcess validate = cli.start("validate", blueprint)) {
      assertThat(validate.outcome().exited(1).err()).contains("keys and values", "-Xmx");
    }
  }
}
