package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.rest.access.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What commands, routes and gauges say of a deployment that is not well. */
class HealthViewsTest extends WithServer {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      inputs: {work: {}}
      node_templates:
        db: {type: cloudify.nodes.Root}
        web:
          type: cloudify.nodes.Root
          instances: {deploy: COUNT}
          interfaces:
            cloudify.interfaces.lifecycle:
              start: {implementation: op.sh, inputs: {op: start, work: {get_input: work}}}
              check_drift: {implementation: op.sh, inputs: {op: drift, work: {get_input: work}}}
            cloudify.interfaces.validation:
              check_status: {implementation: op.sh, inputs: {op: status, work: {get_input: work}}}
      """;
  private static final String SCRIPT =
      """
      #!/bin/sh
      cd "$work"
      while [ -f "$op.hold" ]; do sleep 0.05; done
      if [ -f "$op.fail" ]; then exit 1; fi
      if [ "$op" = start ]; then rm -f edited; fi
      if [ "$op" = drift ] && [ -f edited ]; then ctx returns edited; fi
      """;

  private CliFixture cli;

  @BeforeEach
  void connect() {
    cli = new CliFixture(folder);
    cli.environment.put("ORRERY_TOKEN", server.tokenOf("admin", Role.ADMIN));
  }

  private CommandResult run(String line) {
    return cli.runExactly(List.of(("--server " + server.address() + " " + line).split(" ")));
  }

  private CommandResult install(String id, int count) throws IOException {
    cli.write(id + "/op.sh", SCRIPT);
    Path file =
        cli.write(id + "/blueprint.yaml", BLUEPRINT.replace("COUNT", String.valueOf(count)));
    return run("install " + file + " " + cli.work());
  }

  private String rowOfShop() {
    return run("deployments list")
        .succeeded()
        .out()
        .lines()
        .filter(line -> line.startsWith("shop"))
        .findFirst()
        .orElseThrow()
        .replaceAll(" +", " ");
  }

  @Test
  void verdictsAreListedSortedAsNumbersAndMeasuredUntilARepair() throws IOException {
    install("shop", 2).succeeded();
    install("big", 10).succeeded();
    Path fail = cli.write("status.fail", "");
    assertThat(run("executions start check_status -d shop").exited(1).err())
        .contains("start heal -d shop");
    run("executions start check_status -d big").exited(1);
    run("executions start check_drift -d shop").succeeded();

    assertThat(rowOfShop()).startsWith("shop shop started 2 0");
    assertThat(client.get("deployments/shop").get("deployment_status").asText())
        .isEqualTo("requires_attention");
    assertThat(client.list("deployments?_sort=unavailable_instances", "id"))
        .containsExactly("shop", "big");
    assertThat(client.list("deployments?unavailable_instances=10", "id")).containsExactly("big");
    assertThat(client.list("node-instances?is_status_check_ok=False&deployment_id=shop", "node_id"))
        .containsExactly("web", "web");
    assertThat(client.get("/orrery/v1/deployments/shop/overview").findValues("states"))
        .asString()
        .contains("\"unavailable\":2");
    assertThat(client.send("GET /metrics").text())
        .contains(
            "orrery_instances_unavailable 12.0",
            "orrery_deployment_instances_unavailable{deployment=\"shop\"} 2.0");

    Files.delete(fail);
    run("executions start reinstall -d shop").succeeded();
    server.engine.lists().rebuild().toCompletableFuture().join();

    assertThat(client.list("deployments?deployment_status=good", "id")).containsExactly("shop");
    assertThat(client.send("GET /metrics").text())
        .contains("orrery_instances_unavailable 10.0")
        .doesNotContain("deployment=\"shop\"");
  }

  @Test
  void driftHasAnExitStatusUntilTheUpdateThatTheCheckStartsHasMendedIt() throws IOException {
    install("shop", 1).succeeded();
    cli.write("edited", "");

    assertThat(run("executions start check_drift -d shop").exited(4).err())
        .contains("shop has drifted: web_");
    assertThat(rowOfShop()).startsWith("shop shop started 0 1");
    assertThat(client.list("node-instances?has_configuration_drift=True", "node_id"))
        .containsExactly("web");

    run("executions start check_drift -d shop -p mend=true").succeeded();

    assertThat(client.list("executions?deployment_id=shop", "workflow_id")).contains("update");
    assertThat(rowOfShop()).startsWith("shop shop started 0 0");
  }

  @Test
  void theStateSaysWhatIsUpWhileItsJsonKeepsItsValues() throws IOException {
    install("shop", 1).succeeded();
    cli.write("start.fail", "");
    run("executions start reinstall -d shop").exited(1);
    assertThat(rowOfShop()).startsWith("shop shop partly_up 1 0");

    run("uninstall shop").succeeded();

    assertThat(rowOfShop()).startsWith("shop shop uninstalled 0 0");
    JsonNode shop = run("deployments get shop --json").succeeded().json();
    assertThat(shop.get("state").asText()).isEqualTo("stopped");
    assertThat(shop.get("state_display").asText()).isEqualTo("uninstalled");
  }

  @Test
  void nobodyIsToldToResumeWhatTheServerIsRunning() throws Exception {
    install("shop", 1).succeeded();
    Path hold = cli.write("status.hold", "");
    String running = client.start("shop", "check_status");

    for (String line :
        List.of("uninstall shop", "deployments update shop", "deployments delete shop")) {
      assertThat(run(line).exited(1).err())
          .contains("is running", running)
          .doesNotContain("resume");
    }
    assertThat(client.send("DELETE deployments/shop").text())
        .contains(running)
        .doesNotContain("resume");

    Files.delete(hold);
    client.ended(running);
  }
}
