package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
  @Test
  void aSmallHeapLowersTheCompilersLimitsAndSaysSo(@TempDir Path folder) throws Exception {
    Desk desk = new Desk(folder);
    desk.environment.put("JAVA_TOOL_OPTIONS", "-Xmx64m");
    Path blueprint =
        desk.write(
            "big/blueprint.yaml",
            "#\n".repeat(1_000_000) + "dsl_definitions:\n" + "- {a: 1}\n".repeat(300_000));

    try (Child validate = desk.start("validate", blueprint)) {
      assertThat(validate.outcome().exited(1).err()).contains("keys and values", "-Xmx");
    }
  }
}
