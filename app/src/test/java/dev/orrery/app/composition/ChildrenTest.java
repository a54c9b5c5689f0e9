package dev.orrery.app.composition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildrenTest {
  private static final String PARENT =
      """
      inputs:
        password: {default: open-sesame}
      node_templates:
        database:
          type: cloudify.nodes.BlueprintDeployment
          properties: {blueprint_id: database}
          interfaces:
            cloudify.interfaces.lifecycle:
              create: {inputs: {deployment_inputs: {word: {get_input: password}}}}
        front:
          type: cloudify.nodes.BlueprintDeployment
          properties: {blueprint_id: web}
          interfaces:
            cloudify.interfaces.lifecycle:
              create: {inputs: {deployment_inputs: {db: {get_attribute: [database, deployment_id]}}}}
          relationships: [{type: cloudify.relationships.depends_on, target: database}]
      """;
  private static final String COMPONENT =
      """
      inputs:
        size: {default: 1}
      node_templates:
        part:
          type: cloudify.nodes.Component
          instances: {deploy: 2}
          properties:
            client: {%s}
            resource_config:
              blueprint: {id: database, external_resource: true}
              deployment: {id: db, auto_inc_suffix: true, inputs: {size: {get_input: size}}, labels: [{team: blue}]}
      """;

  private LinkedBlueprints blueprints;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    blueprints = new LinkedBlueprints(folder);
  }

  private Simulation parent(String blueprint) {
    return LinkedBlueprints.simulating(blueprints.of(blueprint))
        .uploading("database", blueprints.of(LinkedBlueprints.DATABASE))
        .uploading("web", blueprints.of(LinkedBlueprints.WEB));
  }

  private static String childOf(SimulatedRun run, String blueprintId) {
    return run.deployments().stream()
        .filter(each -> each.blueprintId().equals(blueprintId))
        .findFirst()
        .orElseThrow()
        .id();
  }

  @Test
  void aCrashAfterAnyWriteMakesEachChildOnce() {
    Findings findings = parent(PARENT).sweep("install");

    assertThat(findings.deviations()).isEmpty();
    SimulatedRun run = findings.baseline();
    assertThat(run.deployments())
        .hasSize(3)
        .allMatch(each -> each.state() == DeploymentState.STARTED);
    assertThat(LinkedBlueprints.propertiesOf(run, childOf(run, "web"), "proxy"))
        .contains("'port':5432", "'word':'********'");
  }

  @Test
  void aCrashAfterAnyWriteOfAnUninstallLeavesNoChild() {
    Findings findings = parent(PARENT).after("install").sweep("uninstall");

    assertThat(findings.deviations()).isEmpty();
    assertThat(findings.baseline().execution().error()).isEmpty();
    assertThat(findings.baseline().deployments()).hasSize(1);
  }

  @Test
  void lostMessagesAndFailedWritesChangeNothing() {
    assertThat(parent(PARENT).explore("install", 15).deviations()).isEmpty();
  }

  @Test
  void aChildsFailureShowsItsCauseWhereverACrashFalls() {
    Findings findings =
        parent(PARENT)
            .on("db", "create", Script.doing(call -> Outcome.aborted("no disk")))
            .sweep("install");

    assertThat(findings.deviations()).isEmpty();
    assertThat(findings.baseline().execution().error().orElseThrow())
        .contains("install of 'database-", "no disk");
  }

  @Test
  void afterACancelAtAnyWriteAnUninstallLeavesNoChild() {
    Simulation simulation = parent(PARENT);
    for (int write = 1; write <= simulation.execute("install").writes(); write += 2) {
      SimulatedRun cancelled =
          simulation
              .cancelAfterWrite(write, List.of(Cancellation.values()).get(write % 3))
              .execute("install");
      assertThat(cancelled.violations()).isEmpty();
      if (cancelled.instances().stream().anyMatch(each -> each.state().isLive())) {
        assertThat(simulation.following(cancelled).execute("uninstall").deployments())
            .as("after write %d", write)
            .hasSize(1);
      }
    }
  }

  @Test
  void anExistingDeploymentIsNeitherUninstalledNorDeleted() {
    String borrower =
        """
        node_templates:
          database:
            type: cloudify.nodes.BlueprintDeployment
            properties: {use_existing_deployment: true, existing_deployment_id: db}
        """;

    SimulatedRun run =
        parent(borrower)
            .beside("db", blueprints.of(LinkedBlueprints.DATABASE), Arguments.none())
            .afterOn("db", "install", Arguments.none())
            .after("install")
            .execute("uninstall");

    assertThat(run.execution().error()).isEmpty();
    assertThat(LinkedBlueprints.workflowsOf(run, "db")).containsExactly("install");
  }

  @Test
  void aBlueprintThatNestsItselfIsAnError() {
    String nesting =
        "node_templates: {inner: {type: cloudify.nodes.BlueprintDeployment, properties: {blueprint_id: %s}}}";

    SimulatedRun run =
        Simulation.of(blueprints.of(nesting.formatted("a")))
            .using(LinkedBlueprints.SIMULATOR)
            .uploading("a", blueprints.of(nesting.formatted("b")))
            .uploading("b", blueprints.of(nesting.formatted("a")))
            .execute("install");

    assertThat(run.execution().error().orElseThrow()).contains("nests itself: a -> b -> a");
  }

  @Test
  void componentsOwnUpdateAndDeleteTheirChildren() {
    Simulation simulation = parent(COMPONENT.formatted(""));
    SimulatedRun installed = simulation.execute("install");
    assertThat(installed.deployments())
        .extracting(DeploymentInfo::id)
        .containsExactly("db-1", "db-2", "simulated");
    assertThat(installed.deployments().get(0).valuesOf("team")).containsExactly("blue");

    SimulatedRun updated =
        simulation
            .following(installed)
            .execute("update", Arguments.none().withText("inputs", "{size: 2}"));

    assertThat(updated.execution().error()).isEmpty();
    assertThat(LinkedBlueprints.workflowsOf(updated, "db-1"))
        .containsExactly("install", "check_status", "update", "check_status");
    assertThat(LinkedBlueprints.propertiesOf(updated, "simulated", "part"))
        .contains("'capabilities':{'port':5432,'size':2}");
    assertThat(simulation.following(updated).execute("uninstall").deployments()).hasSize(1);
  }

  @Test
  void anotherManagerIsRefusedByName() {
    SimulatedRun run =
        Simulation.of(blueprints.of(COMPONENT.formatted("host: elsewhere")))
            .using(LinkedBlueprints.SIMULATOR)
            .execute("install");

    assertThat(run.execution().error().orElseThrow()).contains("client is not supported");
  }

  @Test
  void aScriptForWhatAChildsNodeDoesNotMapIsRefusedWithWhatItMaps() {
    assertThatThrownBy(
            () -> parent(PARENT).on("db", "configure", Script.succeed()).execute("install"))
        .hasMessageContaining("names no mapped operation")
        .hasMessageContaining("db.create");
  }

  @Test
  void aComponentWaitsForABusyDeploymentUnlessQueueIsFalse() {
    String blueprint =
        """
    node_templates:
      part:
        type: cloudify.nodes.Component
        properties:
          resource_config:
            deployment: {id: other, external_resource: true}
            executions_start_args: {queue: %s}
        interfaces:
          cloudify.interfaces.lifecycle:
            start: {inputs: {resource_config: {reexecute: true}}}
    """;
    Function<Boolean, Simulation> besideAnother =
        queue ->
            parent(blueprint.formatted(queue))
                .beside("other", blueprints.of(LinkedBlueprints.DATABASE), Arguments.none())
                .on("db", "stop", Script.succeed().taking(Duration.ofMinutes(5)));
    Arguments slow =
        Arguments.of(
            Value.Dict.EMPTY.with("operation", Value.of("cloudify.interfaces.lifecycle.stop")));

    SimulatedRun idle = besideAnother.apply(false).execute("install");
    SimulatedRun queued =
        besideAnother
            .apply(true)
            .meanwhileOn("other", "execute_operation", slow)
            .execute("install");
    SimulatedRun busy =
        besideAnother
            .apply(false)
            .meanwhileOn("other", "execute_operation", slow)
            .execute("install");

    assertThat(idle.execution().error()).isEmpty();
    assertThat(LinkedBlueprints.workflowsOf(idle, "other")).containsExactly("install");
    assertThat(queued.execution().error()).isEmpty();
    assertThat(busy.execution().error().orElseThrow())
        .contains("the deployment 'other' is busy, and queue is false");
  }
}
