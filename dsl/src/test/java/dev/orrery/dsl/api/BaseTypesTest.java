package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Plan;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaseTypesTest {
  @TempDir Path folder;

  private Compilation<Plan> importing(String location) {
    return new BlueprintCompiler()
        .compile(
            TestBlueprints.write(
                folder.resolve("blueprint.yaml"),
                """
        tosca_definitions_version: cloudify_dsl_1_0
        imports: ['%s']
        node_templates:
          vm: {type: cloudify.nodes.Compute}
          web:
            type: cloudify.nodes.WebServer
            relationships: [{type: cloudify.relationships.contained_in, target: vm}]
        """
                    .formatted(location)));
  }

  private Plan release(String version) {
    return importing("http://www.getcloudify.org/spec/cloudify/" + version + "/types.yaml")
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3.1",
        "3.2",
        "3.2.1",
        "3.3m5",
        "3.4",
        "3.4.2",
        "4.0",
        "4.2",
        "4.3.1",
        "4.4",
        "4.5.dev1",
        "4.5.5",
        "5.0.0",
        "5.0.5",
        "5.1.0",
        "5.2.0",
        "6.3.0",
        "6.4.0",
        "7.0.2"
      })
  void everyReleaseCompilesWithNothingToSay(String version) {
    Compilation<Plan> compiled =
        importing("https://cloudify.co/spec/cloudify/" + version + "/types.yaml");

    assertThat(compiled.diagnostics().render()).isEmpty();
    assertThat(TestBlueprints.instantiate(compiled.orElseThrow(), "{}").orElseThrow().instances())
        .hasSize(2);
  }

  @Test
  void releasesKeepTheirOwnNamesAndDefaults() {
    assertThat(Expression.asWritten(release("3.2").nodes().get("vm").properties()))
        .isEqualTo(TestBlueprints.value("{ip: '', install_agent: true, cloudify_agent: {}}"));
    assertThat(release("4.2").nodes().get("vm").properties().get("agent_config").asWritten())
        .isEqualTo(TestBlueprints.value("{install_method: remote, port: 22, network: default}"));
    assertThat(release("3.1").workflows())
        .containsOnlyKeys("install", "uninstall", "execute_operation");
    assertThat(release("3.2").workflows().get("scale").parameters()).containsKey("node_id");
    assertThat(release("3.4").workflows().get("scale").parameters())
        .containsKey("scalable_entity_name")
        .doesNotContainKey("node_id");
  }

  @Test
  void otherSpellingsLeadToTheSameTypes() {
    assertThat(importing("cloudify/types/types.yaml").result()).contains(release("7.0.2"));
    assertThat(
            importing(
                    "https://raw.githubusercontent.com/cloudify-cosmo/cloudify-manager/3.2.1-build/resources/rest-service/cloudify/types/types.yaml")
                .result())
        .contains(release("3.2.1"));
  }

  @Test
  void aReleaseThatIsNotBuiltInIsRefused() {
    assertThat(TestBlueprints.names(importing("https://cloudify.co/spec/cloudify/9.0/types.yaml")))
        .containsExactly("offline-import");
  }
}
