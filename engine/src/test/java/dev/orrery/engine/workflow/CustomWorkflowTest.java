package dev.orrery.engine.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CustomWorkflowTest {
  private static final String BLUEPRINT =
      """
      node_templates:
        app:
          type: cloudify.nodes.Root
          interfaces:
            ops: {probe: test.probe, repair: test.op, cheer: test.op}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @Test
  void aLaterPhaseSeesResultsAndMemosAndMayAddInstancesWhereverTheEngineCrashes() {
    fixture.task("probe", call -> Outcome.done(call.inputs().get("load").orElseThrow()));
    fixture.workflow(SampleWorkflows.of("grow", CustomWorkflowTest::grow));
    int write = 0;
    do {
      int crashAt = ++write;
      fixture.begin(write).deploy(folder, BLUEPRINT);
      fixture.sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == crashAt + 1);

      assertThat(fixture.execute("grow").status()).isEqualTo(ExecutionStatus.TERMINATED);

      assertThat(fixture.instances()).hasSize(2);
      assertThat(fixture.instances().get(1).runtimeProperties())
          .isEqualTo(EngineFixture.json("{'load': 9, 'memo': 'noted'}"));
    } while (fixture.sandbox().crashes() > 0);
    assertThat(write).isGreaterThan(5);
  }

  private static Next grow(WorkflowContext context) {
    Schedule.Builder schedule = Schedule.builder();
    Step.RunOperation probe =
        Step.run("ops.probe").withInputs((Value.Dict) EngineFixture.json("{'load': 9}"));
    String first = SampleWorkflows.idOf(context, "app");
    if (context.earlier().isEmpty()) {
      schedule.add(first, List.of(probe));
      return Next.phase("probe", schedule.build()).remembering(Value.of("noted"));
    }
    if (context.earlier().size() == 2) {
      return Next.endingAs(context.earlier().get(1));
    }
    PhaseResult probed = context.earlier().get(0);
    Topology before = context.layout().topology();
    NodeInstance added =
        new NodeInstance(
            context.newInstanceId("app"), "app", 2, Optional.empty(), List.of(), List.of());
    Value.Dict values =
        Value.Dict.EMPTY
            .with("load", probed.returned().get(probe.on(first)))
            .with("memo", probed.memo());
    schedule.add(added.id(), List.of(new Step.SetProperties(values, List.of())));
    return Next.phase("add", schedule.build())
        .changingTo(
            new Topology(
                before.plan(),
                before.inputs(),
                List.of(before.instances().get(0), added),
                before.scaled()));
  }

  @Test
  void anEdgeIsTakenOnSuccessOrOnFailure() {
    fixture.task("probe", any -> Outcome.failed("down")).taking("op", Duration.ofDays(1));
    fixture.workflow(
        SampleWorkflows.onePhase(
            "check",
            (context, schedule) -> {
              String app = SampleWorkflows.idOf(context, "app");
              int probe =
                  schedule.add(
                      app, List.of(Step.run("ops.probe").withOnFailure(Step.OnFailure.STOP)));
              schedule.order(probe, schedule.add(app, List.of(Step.run("ops.cheer"))));
              schedule.orderOnFailure(probe, schedule.add(app, List.of(Step.run("ops.repair"))));
            }));
    fixture.deploy(folder, BLUEPRINT);

    ExecutionInfo execution = fixture.execute("check");

    assertThat(execution.error().orElseThrow()).endsWith("failed: down");
    assertThat(execution.endedAt()).hasValue(EventLoop.EPOCH.plus(Duration.ofDays(1)));
    assertThat(fixture.labels()).containsExactly("app.probe", "app.repair");
  }

  @Test
  void aScheduleThatMeansNothingIsRefused() {
    fixture.workflow(
        SampleWorkflows.onePhase(
            "circle",
            (context, schedule) -> {
              int only =
                  schedule.add(
                      SampleWorkflows.idOf(context, "app"), List.of(Step.run("ops.cheer")));
              schedule.order(only, only);
            }));
    fixture.workflow(
        SampleWorkflows.onePhase(
            "unmapped",
            (context, schedule) ->
                schedule.add(
                    SampleWorkflows.idOf(context, "app"), List.of(Step.run("ops.dance")))));
    fixture.deploy(folder, BLUEPRINT);

    assertThatThrownBy(() -> fixture.execute("circle")).hasMessageContaining("cycle");
    assertThatThrownBy(() -> fixture.execute("unmapped"))
        .hasMessageContainingAll("dance", "no such operation");
  }

  @Test
  void aWorkflowThatThrowsLaterFailsItsExecution() {
    fixture.workflow(
        SampleWorkflows.of(
            "fragile",
            context -> {
              if (context.earlier().isEmpty()) {
                return Next.phase("nothing", Schedule.builder().build());
              }
              throw new IllegalStateException("snapped");
            }));
    fixture.deploy(folder, BLUEPRINT);

    ExecutionInfo execution = fixture.execute("fragile");

    assertThat(execution.status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(execution.error().orElseThrow()).contains("fragile", "snapped");
  }

  @Test
  void aBlueprintsOwnInstallIsNeverTakenForTheBuiltInOne() {
    fixture.deploy(folder, BLUEPRINT + "workflows: {deploy: test.flows.deploy}");

    assertThatThrownBy(() -> fixture.execute("deploy"))
        .hasMessageContainingAll("test.flows.deploy", "cannot run here");
  }

  @Test
  void aWorkflowsOwnLinesCanBeReadOnceItHasEnded() {
    fixture.workflow(
        SampleWorkflows.of(
            "greet",
            context -> {
              context.log(LogLevel.WARNING, "hello");
              return Next.success();
            }));
    fixture.begin(1).deploy(folder, BLUEPRINT);
    String id = fixture.execute("greet").id();

    List<Activity> read = new ArrayList<>();
    fixture.await(engine -> engine.activities().readExecution(id, read::add));
    assertThat(read)
        .filteredOn(Activity::isLogLine)
        .isNotEmpty()
        .allMatch(line -> line.message().equals("hello") && line.operation().isEmpty());
  }
}
