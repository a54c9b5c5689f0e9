package dev.orrery.dsl.api;

import static dev.orrery.dsl.api.TestBlueprints.value;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import org.junit.jupiter.api.Test;

class CloudifyJsonTest {
  private final Plan plan =
      new BlueprintCompiler()
          .compile(TestBlueprints.RESOURCES.resolve("shop/blueprint.yaml"))
          .orElseThrow();

  private static Value at(Value document, String path) {
    return ValuePath.parse(path).find(document).orElseThrow();
  }

  @Test
  void aParsedPlanShowsDeclarationsAndCallsAsWritten() {
    Value json = CloudifyJson.of(plan);

    assertThat(at(json, "version.raw")).isEqualTo(Value.of("cloudify_dsl_1_5"));
    assertThat(at(json, "inputs.copies"))
        .isEqualTo(
            value(
                "{type: integer, default: 2, display_label: Copies, constraints: [{in_range: [1, 5], error_message: One to five}]}"));
    assertThat(at(json, "scaling_groups.tier.properties.default_instances"))
        .isEqualTo(value("get_input: copies"));
    assertThat(at(json, "labels"))
        .isEqualTo(value("size: {values: [{concat: [x, {get_input: copies}]}]}"));
  }

  @Test
  void anOperationHasItsShortNameOnlyIfNoOtherSharesIt() {
    Value.Dict operations = (Value.Dict) at(CloudifyJson.of(plan), "nodes[1].operations");

    assertThat(operations.entries())
        .containsOnlyKeys("life.start", "life.stop", "admin.stop", "start");
    assertThat(at(operations, "start"))
        .isEqualTo(
            value(
                "{plugin: shop, operation: tasks.start, executor: host_agent, inputs: {copies: {get_input: copies}}, max_retries: -1, retry_interval: 0.5, timeout: 60, timeout_recoverable: false}"));
  }

  @Test
  void aTopologyShowsValuesAndInstances() {
    Value json = CloudifyJson.of(TestBlueprints.instantiate(plan, "copies: 1").orElseThrow());

    assertThat(at(json, "inputs.copies")).isEqualTo(Value.of(1));
    assertThat(at(json, "node_instances[0].scaling_groups"))
        .isEqualTo(value("[{name: tier, id: tier_1}]"));
    assertThat(at(json, "node_instances[1]"))
        .isEqualTo(
            value(
                """
        {id: web_1, name: web, node_id: web, index: 1, host_id: vm_1, scaling_groups: [],
         relationships: [{type: cloudify.relationships.contained_in, target_name: vm, target_id: vm_1},
                         {type: cloudify.relationships.connected_to, target_name: db, target_id: db_1}]}
        """));
  }
}
