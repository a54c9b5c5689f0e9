package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FanInTest {
  @ParameterizedTest
  @ValueSource(strings = {"source", "target"})
  void twoHundredSourcesEachAppendOnceToTheirTarget(String side, @TempDir Path folder)
      throws Exception {
    Desk desk = new Desk(folder);
    Path blueprint = desk.blueprint("fan-in");
    Desk.edit(blueprint, "target_interfaces", side + "_interfaces");

    try (Child install = desk.start("install", blueprint, "--task-retries", "0")) {
      install.outcome().succeeded();
    }

    JsonNode hub = desk.query("node-instances", "list", "-n", "hub").get(0);
    JsonNode spokes = desk.query("node-instances", "list", "-n", "spoke");
    assertThat(hub.at("/runtime_properties/members"))
        .hasSize(200)
        .containsExactlyInAnyOrderElementsOf(spokes.findValues("id"));
    assertThat(spokes.findValuesAsText("joined")).hasSize(200).containsOnly("1");
  }
}
