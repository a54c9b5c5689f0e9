package dev.orrery.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.workflow.Next;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvailabilityTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  private void deploy(String rules) {
    String blueprint =
        """
        node_templates:
          one: {type: cloudify.nodes.Root}
          two: {type: cloudify.nodes.Root}
        workflows:
          guarded: {mapping: test.guarded, availability_rules: %s}
        """;
    fixture
        .workflow(SampleWorkflows.of("guarded", context -> Next.success()))
        .deploy(folder, blueprint.formatted(rules));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {available: false}                             | []    | switched it off
          {node_types_required: [cloudify.nodes.Volume]} | []    | cloudify.nodes.Volume
          {node_instances_active: [none, partial]}       | []    | every instance is started
          {node_instances_active: [none, all]}           | ["one"] | partly installed
          """)
  void aRuleThatDoesNotHoldRefusesTheWorkflow(String rules, String installed, String why) {
    deploy(rules);
    fixture.execute("install", "{'node_ids': %s}".formatted(installed));
    int rows = fixture.journal().size();

    assertThatThrownBy(() -> fixture.execute("guarded"))
        .hasMessageContainingAll("not available", why);
    assertThat(fixture.journal()).hasSize(rows);
  }

  @Test
  void rulesThatHoldLetItRun() {
    deploy(
        "{available: true, node_types_required: [cloudify.nodes.Root], node_instances_active: [none]}");

    assertThat(fixture.execute("guarded").status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThatThrownBy(() -> fixture.execute("uninstall"))
        .hasMessageContaining("nothing is installed");
  }
}
