package dev.orrery.app.plugins.script;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FanInTest {
  @ParameterizedTest
  @ValueSource(strings = {"source", "target"})
  void twoHundredSourcesEachAppendOnceToTheirTarget(String side, @TempDir Path folder)
      throws Exception {
    CliFixture cli = new CliFixture(folder);
    Path blueprint = cli.blueprint("fan-in");
    CliFixture.edit(blueprint, "target_interfaces", side + "_interfaces");

    try (OrreryProcess install = cli.start("install", blueprint, "--task-retries", "0")) {
      install.outcome().succeeded();
    }

    JsonNode hub = cli.query("node-instances", "list", "-n", "hub").get(0);
    JsonNode spokes = cli.query("node-instances", "list", "-n", "spoke");
    assertThat(hub.at("/runtime_properties/members"))
        .hasSize(200)
        .containsExactlyInAnyOrderElementsOf(spokes.findValues("id"));
    assertThat(spokes.findValuesAsText("joined")).hasSize(200).containsOnly("1");
  }
}
