package dev.orrery.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Side;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.testkit.RunAssert;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ShortOperationNamesTest {
  private static final String BLUEPRINT =
      """
    node_templates:
      db:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.monitoring: {start: test.op}
      app:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle: {start: test.op, stop: test.probe, delete: test.op}
          cloudify.interfaces.monitoring: {start: test.probe}
          ops: {check: test.op, repair: test.flaky}
          disks: {check: test.op}
        relationships:
          - type: cloudify.relationships.connected_to
            target: db
            source_interfaces:
              cloudify.interfaces.relationship_lifecycle: {establish: test.op, unlink: test.op}
    """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  private void workflow(String name, String node, Function<NodeInstance, List<Step>> steps) {
    fixture.workflow(
        SampleWorkflows.onePhase(
            name,
            (context, schedule) -> {
              NodeInstance instance = context.layout().instancesOf(node).get(0);
              schedule.add(instance.id(), steps.apply(instance));
            }));
  }

  @Test
  void theJournalHasFullNamesAndAResultIsFoundByTheStepThatWasMade() {
    List<Object> seen = new ArrayList<>();
    fixture
        .task("probe", call -> Outcome.done(Value.of("probed")))
        .task("flaky", call -> Outcome.aborted("no"));
    fixture.workflow(
        SampleWorkflows.of(
            "short",
            context -> {
              NodeInstance app = context.layout().instancesOf("app").get(0);
              Link link = app.links().get(0);
              if (context.earlier().isEmpty()) {
                Schedule.Builder schedule = Schedule.builder();
                schedule.add(
                    app.id(),
                    List.of(
                        Step.run("stop"),
                        Step.run("start"),
                        Step.run("monitoring.start"),
                        Step.run("Standard.start"),
                        Step.run("unlink", link, Side.SOURCE),
                        Step.run("Configure.add_target", link, Side.SOURCE),
                        Step.run("repair")));
                return Next.phase("all", schedule.build());
              }
              PhaseResult phase = context.earlier().get(0);
              seen.add(phase.returned().get(Step.run("stop").on(app.id())));
              seen.add(phase.returned().getOrDefault(Step.run("start").on(app.id()), Value.none()));
              seen.add(
                  phase
                      .failures()
                      .get(0)
                      .operation()
                      .equals(context.inFull(Step.run("repair").on(app.id()))));
              seen.add(phase.failures().get(0).operation().name());
              return Next.success();
            }));
    fixture.deploy(folder, BLUEPRINT);

    fixture.execute("short");

    assertThat(seen).containsExactly(Value.of("probed"), Value.none(), true, "ops.repair");
    assertThat(fixture.labels())
        .containsExactly(
            "app.stop",
            "app.start",
            "app.start",
            "app.start",
            "app>db.source.unlink",
            "app>db.source.establish",
            "app.repair");
  }

  @Test
  void aCleanUpWithAShortNameRunsInAResume() {
    AtomicInteger calls = new AtomicInteger();
    fixture.task(
        "flaky", call -> calls.incrementAndGet() == 1 ? Outcome.aborted("no") : Outcome.done());
    workflow(
        "mend", "app", app -> List.of(Step.run("repair").withCleanUp(List.of(Step.run("delete")))));
    fixture.deploy(folder, BLUEPRINT);

    fixture.resume(fixture.execute("mend").id(), false);
    assertThat(fixture.labels()).containsExactly("app.repair", "app.delete", "app.repair");
  }

  @Test
  void aNameThatFitsNoneOrSeveralIsRefused() {
    workflow("several", "app", app -> List.of(Step.run("check")));
    workflow("other", "db", db -> List.of(Step.run("start")));
    workflow(
        "side", "app", app -> List.of(Step.run("add_source", app.links().get(0), Side.SOURCE)));
    fixture.deploy(folder, BLUEPRINT);

    assertThatThrownBy(() -> fixture.execute("several"))
        .hasMessageContainingAll(
            "'check' of the node 'app' could be any of", "ops.check", "disks.check");
    assertThatThrownBy(() -> fixture.execute("other"))
        .hasMessageContainingAll(
            "runs 'start', and the node 'db' has no such operation", "monitoring.start");
    assertThatThrownBy(() -> fixture.execute("side"))
        .hasMessageContaining(
            "the source side of the relationship from 'app' to 'db' has no such operation");
    assertThat(fixture.labels()).isEmpty();
  }

  @Test
  void aToscaTemplatesOperationsGoByItsOwnNames() throws IOException {
    Files.writeString(folder.resolve("op.sh"), "");
    Path template =
        Files.writeString(
            folder.resolve("service.yaml"),
            """
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      node_templates:
        db: {type: tosca.nodes.Root}
        app:
          type: tosca.nodes.Root
          interfaces: {Standard: {operations: {stop: op.sh}}}
          requirements:
            - dependency: {node: db, relationship: uses}
      relationship_templates:
        uses:
          type: tosca.relationships.DependsOn
          interfaces: {Configure: {operations: {remove_source: op.sh}}}
    """);
    Workflow leave =
        SampleWorkflows.onePhase(
            "leave",
            (context, schedule) -> {
              NodeInstance app = context.layout().instancesOf("app").get(0);
              schedule.add(
                  app.id(),
                  List.of(
                      Step.run("Standard.stop"),
                      Step.run("remove_source", app.links().get(0), Side.TARGET)));
            });

    SimulatedRun run = Simulation.of(template).workflow(leave).execute("leave");

    RunAssert.assertThat(run).succeeded().ranInOrder("app.stop", "app>db.target.unlink");
  }
}
