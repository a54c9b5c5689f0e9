package dev.orrery.app.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class SimulateTest {
  private static final Path SHOP = CliFixture.PROJECT.resolve("examples/shop/blueprint.yaml");
  private static final Path FLAKY = SHOP.resolveSibling("flaky-database.yaml");

  private CliFixture cli;

  @BeforeEach
  void sitDown(@TempDir Path folder) {
    cli = new CliFixture(folder);
  }

  @Test
  void showsTheOrderTheDurationAndTheCriticalPathAndStoresNothing() {
    CommandResult outcome =
        cli.run("simulate", SHOP, "--scenario", FLAKY, "--runs", 5, "--crash-sweep").succeeded();

    assertThat(outcome.out())
        .containsSubsequence(
            "create on database_", "rescheduled: the disk is not ready", "create on web_")
        .contains("install succeeded after 1m 50s", "1 crash", "database_port: 5432")
        .contains("each gave the same status and outputs", "each gave the same final state");
    cli.assertNothingStored();
  }

  @Test
  void aFailureAtTheRetryLimitExitsWithOne() {
    CommandResult outcome =
        cli.run("simulate", SHOP, "--scenario", FLAKY, "--task-retries", 1, "--json").exited(1);

    JsonNode run = outcome.json();
    assertThat(run.get("status").asText()).isEqualTo("failed");
    assertThat(run.get("duration").asDouble()).isEqualTo(15);
    assertThat(run.get("critical_path").findValuesAsText("outcome"))
        .containsExactly("succeeded", "succeeded", "abandoned", "rescheduled", "failed");
    assertThat(outcome.err()).contains("the disk is not ready");
  }

  @Test
  void anotherWorkflowFollowsAnInstall() {
    JsonNode run = cli.query("simulate", SHOP, "--workflow", "uninstall");

    assertThat(run.get("attempts").findValuesAsText("operation"))
        .hasSize(3)
        .allMatch(name -> name.endsWith(".stop"));
  }

  @Test
  void aMissingRelationshipIsNamedWithTheSeedsThatShowIt() throws IOException {
    String shop = Files.readString(SHOP);
    Path unrelated =
        cli.write(
            "shop/blueprint.yaml",
            shop.substring(0, shop.indexOf("    relationships:"))
                + "outputs: {seen: {value: {get_attributes_list: [web, seen]}}}");
    Path scenario =
        cli.write(
            "scenario.yaml",
            """
            operations:
              - {node: database, operation: create, set: {port: 1}}
              - {node: web, operation: start, set: {seen: {get_attribute: [database, port]}}}
            """);

    CommandResult outcome =
        cli.run("simulate", unrelated, "--scenario", scenario, "--runs", 20).exited(1);

    assertThat(outcome.err()).contains("web.start reads an attribute of 'database'");
    assertThat(outcome.out())
        .containsPattern("seed \\d+: the output seen is")
        .containsPattern("repeat: --seed \\d+ --only-faults '");
  }

  @Test
  void aSimulationAndADryRunLeaveTheDeploymentAsItWas() throws IOException {
    cli.write("app/stop.sh", "#!/bin/sh\ntouch '" + cli.folder.resolve("stopped") + "'\n");
    Path blueprint =
        cli.write(
            "app/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_3
            imports: [cloudify/types/types.yaml]
            node_templates:
              app:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {stop: stop.sh}}
            """);
    cli.run("install", blueprint).succeeded();
    JsonNode before = cli.query("events", "list", "-d", "app");

    JsonNode simulation = cli.query("simulate", "-d", "app", "--workflow", "uninstall");
    JsonNode dryRun = cli.query("executions", "start", "uninstall", "-d", "app", "--dry-run");

    assertThat(simulation.get("node_instances").findValuesAsText("state"))
        .containsExactly("deleted");
    assertThat(simulation.get("attempts")).hasSize(1);
    assertThat(dryRun).isEqualTo(simulation);
    assertThat(cli.query("events", "list", "-d", "app")).isEqualTo(before);
    assertThat(cli.folder.resolve("stopped")).doesNotExist();
  }

  @Test
  void aScenarioThatNamesNothingIsRefused() throws IOException {
    Path scenario = cli.write("scenario.yaml", "operations: [{node: cache, operation: start}]");

    assertThat(cli.run("simulate", SHOP, "--scenario", scenario).exited(1).err())
        .contains("'cache.start' names no node", "database, web");
    assertThat(cli.run("simulate", SHOP, "--scenario", "absent.yaml").exited(1).err())
        .contains("absent.yaml");
  }
}
