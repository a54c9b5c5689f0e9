package dev.orrery.engine.audit.timeline;

import static dev.orrery.engine.workflow.SampleWorkflows.idOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Attempt.Ending;
import dev.orrery.api.audit.Timeline;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.workflow.SampleWorkflows;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TimelinesTest {
  private static final String SHOP =
      """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.slow, start: test.flaky}
        cache:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.quick}
            ops: {probe: test.flaky, repair: test.slow, cheer: test.quick}
        idle:
          type: cloudify.nodes.Root
          relationships: [{type: cloudify.relationships.depends_on, target: db}]
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.quick}
            ops: {cheer: test.quick}
          relationships:
            - {type: cloudify.relationships.depends_on, target: idle}
            - type: cloudify.relationships.connected_to
              target: cache
              target_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.quick}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  @BeforeEach
  void takeTime() {
    fixture.taking("slow", Duration.ofMinutes(1)).taking("quick", Duration.ofSeconds(1));
  }

  @Test
  void thePathRunsThroughRetriesIdleNodesAndTheTargetsSide() {
    fixture.task(
        "flaky",
        any -> fixture.runs("db.start").size() < 2 ? Outcome.failed("no") : Outcome.done());
    fixture.deploy(folder, SHOP);
    ExecutionInfo install = fixture.execute("install");
    fixture.execute("uninstall");

    Timeline timeline = timeline(install.id()).orElseThrow();

    assertThat(timeline.execution()).isEqualTo(install);
    assertThat(timeline.attempts()).hasSize(6);
    assertThat(path(timeline))
        .containsExactly(
            "db.create 1", "db.start 1", "db.start 2", "web.create 1", "cache.establish 1");
    assertThat(timeline.criticalPath().get(1).ending()).isEqualTo(Ending.RESCHEDULED);
    assertThat(timeline.criticalPath().get(1).message()).hasValue("no");
    assertThat(timeline("unknown")).isEmpty();
  }

  @Test
  void anOpenAttemptEndsThePathUntilACrashAbandonsIt() {
    fixture.deploy(folder, SHOP);
    String id = fixture.startUntil("install", "web.create");

    Timeline unfinished = timeline(id).orElseThrow();
    fixture.sandbox().crash();
    fixture.await(orrery -> orrery.executions().drive(id));

    assertThat(unfinished.execution().status()).isEqualTo(ExecutionStatus.STARTED);
    assertThat(unfinished.criticalPath())
        .extracting(Attempt::ending)
        .containsExactly(Ending.SUCCEEDED, Ending.SUCCEEDED, Ending.OPEN);
    assertThat(timeline(id).orElseThrow().criticalPath().subList(2, 4))
        .extracting(Attempt::ending)
        .containsExactly(Ending.ABANDONED, Ending.SUCCEEDED);
  }

  @Test
  void thePathCrossesFailureEdgesAndPhases() {
    fixture.task("flaky", any -> Outcome.aborted("down"));
    Timeline timeline =
        run(
            (context, schedule) -> {
              int probe = schedule.add(idOf(context, "cache"), List.of(Step.run("ops.probe")));
              int repair = schedule.add(idOf(context, "cache"), List.of(Step.run("ops.repair")));
              schedule.orderOnFailure(probe, repair);
              schedule.add(idOf(context, "web"), List.of(Step.run("ops.cheer")));
            },
            (context, schedule) ->
                schedule.add(idOf(context, "web"), List.of(Step.run("ops.cheer"))));

    assertThat(path(timeline))
        .containsExactly("cache.ops.probe 1", "cache.ops.repair 1", "web.ops.cheer 1");
  }

  @Test
  void aChainOfTenThousandBarriersIsWalked() {
    Timeline timeline =
        run(
            (context, schedule) -> {
              String cache = idOf(context, "cache");
              int last = schedule.add(cache, List.of(Step.run("ops.repair")));
              int aside = schedule.add(cache, List.of(Step.set(InstanceState.CREATED)));
              for (int link = 0; link < 10_000; link++) {
                int next = schedule.add(cache, List.of());
                schedule.order(List.of(aside, last), next);
                last = next;
              }
              schedule.order(
                  last, schedule.add(idOf(context, "web"), List.of(Step.run("ops.cheer"))));
            },
            (context, schedule) ->
                schedule.add(idOf(context, "web"), List.of(Step.set(InstanceState.CREATED))));

    assertThat(path(timeline)).containsExactly("cache.ops.repair 1", "web.ops.cheer 1");
  }

  private Timeline run(
      BiConsumer<WorkflowContext, Schedule.Builder> first,
      BiConsumer<WorkflowContext, Schedule.Builder> second) {
    fixture.workflow(
        SampleWorkflows.of(
            "twice",
            context -> {
              if (context.earlier().size() == 2) {
                return Next.success();
              }
              Schedule.Builder schedule = Schedule.builder();
              (context.earlier().isEmpty() ? first : second).accept(context, schedule);
              return Next.phase("phase", schedule.build());
            }));
    fixture.deploy(folder, SHOP);
    return timeline(fixture.execute("twice").id()).orElseThrow();
  }

  private Optional<Timeline> timeline(String executionId) {
    return TimelineBuilder.of(
        new DeploymentReplay(),
        sink -> fixture.journal().stream().map(JournalEntry::read).forEach(sink),
        new ContentStore(fixture.sandbox().storage().blobs())::schedule,
        executionId);
  }

  private static List<String> path(Timeline timeline) {
    return timeline.criticalPath().stream()
        .map(
            attempt ->
                "%s.%s %d"
                    .formatted(
                        attempt.operation().runnerId().replaceFirst("_.*", ""),
                        attempt.operation().shortName(),
                        attempt.number()))
        .toList();
  }
}
