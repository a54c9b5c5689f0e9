package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The golden files hold the stored form. A release must go on reading them. */
class StoredPlansTest {
  private static final Path FOLDER = TestBlueprints.RESOURCES.resolve("shop");

  private final Plan plan =
      new BlueprintCompiler().compile(FOLDER.resolve("blueprint.yaml")).orElseThrow();
  private final Topology topology = TestBlueprints.instantiate(plan, "{}").orElseThrow();

  /** The files are indented for reading; what is stored is on one line. */
  private static byte[] golden(String name) throws IOException {
    return ValueJson.write(ValueJson.parse(Files.readString(FOLDER.resolve(name))))
        .getBytes(StandardCharsets.UTF_8);
  }

  @Test
  void aPlanIsWrittenAndReadAsItsGoldenFile() throws IOException {
    assertThat(StoredPlans.write(plan))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo(new String(golden("stored-plan.json"), StandardCharsets.UTF_8));
    assertThat(StoredPlans.readPlan(golden("stored-plan.json"))).isEqualTo(plan);
  }

  @Test
  void aTopologyIsWrittenAndReadAsItsGoldenFile() throws IOException {
    assertThat(StoredPlans.write(topology))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo(new String(golden("stored-topology.json"), StandardCharsets.UTF_8));
    assertThat(StoredPlans.readTopology(golden("stored-topology.json"))).isEqualTo(topology);
  }

  @Test
  void aStoredPlanInstantiatesAsTheCompiledOneDoes() {
    assertThat(
            TestBlueprints.instantiate(StoredPlans.readPlan(StoredPlans.write(plan)), "{}")
                .result())
        .contains(topology);
  }

  @Test
  void aNewerFormatOrADamagedDocumentIsRefused() {
    assertThatThrownBy(
            () -> StoredPlans.readPlan("{\"format\": 2}".getBytes(StandardCharsets.UTF_8)))
        .hasMessageContaining("format 2");
    assertThatThrownBy(() -> StoredPlans.readTopology(StoredPlans.write(plan)))
        .hasMessageContaining("damaged");
  }
}
