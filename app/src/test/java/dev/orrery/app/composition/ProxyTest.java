package dev.orrery.app.composition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyTest {
  private LinkedBlueprints blueprints;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    blueprints = new LinkedBlueprints(folder);
  }

  private Simulation consumer() {
    return LinkedBlueprints.simulating(blueprints.of(LinkedBlueprints.WEB))
        .inputs(Arguments.none().withText("db", "db"))
        .beside("db", blueprints.of(LinkedBlueprints.DATABASE), Arguments.none());
  }

  private Simulation consumedProducer() {
    return LinkedBlueprints.simulating(blueprints.of(LinkedBlueprints.DATABASE))
        .beside("web", blueprints.of(LinkedBlueprints.WEB), Arguments.none())
        .after("install")
        .afterOn("web", "install", Arguments.none());
  }

  @Test
  void itWaitsForItsProducerAndInheritsOutputsAndInputs() {
    SimulatedRun run = consumer().meanwhileOn("db", "install", Arguments.none()).execute("install");

    assertThat(LinkedBlueprints.propertiesOf(run, "simulated", "proxy"))
        .contains(
            "'port':5432",
            "'absent':null",
            "'deployment_id':'db'",
            "'proxy_deployment_inputs':{'size':1,'word':'plain'}");
    assertThat(LinkedBlueprints.propertiesOf(run, "simulated", "web"))
        .isEqualTo("{'port':5432,'absent':null}");
  }

  @Test
  void aProducerThatIsNeverInstalledIsATimeOutThatIsRetried() {
    SimulatedRun run = consumer().execute("install");

    assertThat(run.execution().error().orElseThrow())
        .contains("timed out after 30 s: the deployment 'db' is not installed");
    assertThat(run.duration()).isBetween(Duration.ofSeconds(120), Duration.ofSeconds(140));
  }

  @Test
  void aChangeReachesTheProxyAndItsSourceAndQueuesTheWorkflow() {
    SimulatedRun run = consumedProducer().execute("pull");

    assertThat(LinkedBlueprints.propertiesOf(run, "web", "web")).contains("'port':6543");
    assertThat(LinkedBlueprints.workflowsOf(run, "web"))
        .containsExactly("install", "refresh_proxies", "restart");
  }

  @Test
  void stoppingItRemovesWhatItInherited() {
    SimulatedRun run =
        consumer().afterOn("db", "install", Arguments.none()).after("install").execute("uninstall");

    assertThat(LinkedBlueprints.propertiesOf(run, "simulated", "proxy"))
        .isEqualTo("{'deployment_id':'db'}");
  }

  @Test
  void anInheritedInputStaysSensitive() {
    SimulatedRun run =
        LinkedBlueprints.simulating(blueprints.of(LinkedBlueprints.WEB))
            .inputs(Arguments.none().withText("db", "db"))
            .beside(
                "db",
                blueprints.of(LinkedBlueprints.DATABASE),
                Arguments.none().with("word", Sensitives.mark(Value.of("hush-hush"))))
            .afterOn("db", "install", Arguments.none())
            .execute("install");

    assertThat(LinkedBlueprints.propertiesOf(run, "simulated", "proxy"))
        .contains("'word':'********'");
    run.audit().rows(row -> assertThat(row.payload()).doesNotContain("hush-hush"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCrashAfterAnyWriteOfEitherChangesNothingEvenWhenNotificationsAreLost(boolean lossy) {
    Simulation waiting = consumer().meanwhileOn("db", "install", Arguments.none());
    Simulation changing = consumedProducer();

    Findings install = (lossy ? waiting.withRandomFaults() : waiting).sweep("install");
    Findings change = (lossy ? changing.withRandomFaults() : changing).sweep("pull");

    assertThat(List.of(install, change))
        .allSatisfy(
            findings -> {
              assertThat(findings.baseline().execution().error()).isEmpty();
              assertThat(findings.runs()).isGreaterThan(10);
              assertThat(findings.deviations()).isEmpty();
            });
  }

  @Test
  void theUtilitiesProxyReadsAnExternalDeploymentAndLeavesIt() {
    Bundle reader =
        blueprints.importing(
            "plugin:cloudify-utilities-plugin",
            """
            node_templates:
              proxy:
                type: cloudify.nodes.DeploymentProxy
                properties:
                  resource_config:
                    blueprint: {external_resource: true}
                    deployment: {id: db, external_resource: true, outputs: {port: db_port}}
            """);
    Simulation simulation =
        LinkedBlueprints.simulating(reader)
            .beside("db", blueprints.of(LinkedBlueprints.DATABASE), Arguments.none())
            .afterOn("db", "install", Arguments.none());

    assertThat(LinkedBlueprints.propertiesOf(simulation.execute("install"), "simulated", "proxy"))
        .isEqualTo("{'deployment':{'id':'db','outputs':{'db_port':5432}}}");
    assertThat(LinkedBlueprints.workflowsOf(simulation.after("install").execute("uninstall"), "db"))
        .containsExactly("install");
  }

  @Test
  void aSharedResourceGivesItsCapabilitiesAndRunsItsRelationshipsWorkflows() {
    Bundle user =
        blueprints.of(
            """
            node_templates:
              shared:
                type: cloudify.nodes.SharedResource
                properties: {resource_config: {deployment: {id: db}}}
              app:
                type: cloudify.nodes.Root
                relationships:
                  - type: cloudify.relationships.connected_to_shared_resource
                    target: shared
                    target_interfaces:
                      cloudify.interfaces.relationship_lifecycle:
                        establish: {inputs: {workflow_id: pull}}
                        unlink: {inputs: {workflow_id: stop}}
            """);
    Simulation simulation =
        LinkedBlueprints.simulating(user)
            .beside("db", blueprints.of(LinkedBlueprints.DATABASE), Arguments.none())
            .afterOn("db", "install", Arguments.none());

    assertThat(LinkedBlueprints.propertiesOf(simulation.execute("install"), "simulated", "shared"))
        .contains("'capabilities':{'port':6543");
    assertThat(LinkedBlueprints.workflowsOf(simulation.after("install").execute("uninstall"), "db"))
        .containsExactly("install", "pull", "stop");
  }
}
