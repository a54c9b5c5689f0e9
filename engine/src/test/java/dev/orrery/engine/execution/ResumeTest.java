package dev.orrery.engine.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Resumability;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.workflow.SampleWorkflows;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResumeTest {
  private static final String BLUEPRINT =
      """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.quick, configure: test.flaky, start: test.quick}
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.quick}
          relationships:
            - type: cloudify.relationships.connected_to
              target: db
              target_interfaces:
                cloudify.interfaces.relationship_lifecycle: {establish: test.join}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  private boolean broken = true;

  private Outcome unlessBroken(Invocation invocation) {
    return broken ? Outcome.aborted("broken") : Outcome.done(Value.of("mended"));
  }

  @Test
  void aFailedExecutionKeepsItsIdAndRunsOnlyWhatIsLeft() {
    fixture.task("flaky", this::unlessBroken).deploy(folder, BLUEPRINT);
    ExecutionInfo failed = fixture.execute("install");
    assertThat(fixture.resume(failed.id(), false).status()).isEqualTo(ExecutionStatus.FAILED);
    broken = false;

    ExecutionInfo resumed = fixture.resume(failed.id(), false);

    assertThat(resumed.status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(resumed.error()).isEmpty();
    assertThat(fixture.labels())
        .containsExactly(
            "db.create",
            "db.configure",
            "db.configure",
            "db.configure",
            "db.start",
            "web.create",
            "web>db.target.establish");
    assertThat(fixture.sandbox().storage().catalog().executions()).containsExactly(resumed);
    fixture.assertVerifies();
  }

  @Test
  void aFailedTargetSideRunsAgain() {
    fixture.task("join", this::unlessBroken).deploy(folder, BLUEPRINT);
    ExecutionInfo failed = fixture.execute("install");
    broken = false;

    assertThat(fixture.resume(failed.id(), false).status()).isEqualTo(ExecutionStatus.TERMINATED);

    assertThat(fixture.runs("web>db.target.establish")).hasSize(2);
    assertThat(fixture.runs("web.create")).hasSize(1);
  }

  @Test
  void aResumeHasAllItsRetriesAgain() {
    fixture.task("flaky", any -> Outcome.failed("not yet")).deploy(folder, BLUEPRINT);

    fixture.resume(fixture.execute("install").id(), false);

    assertThat(fixture.runs("db.configure").stream().map(run -> run.invocation().retryNumber()))
        .containsExactly(0, 1, 2, 0, 1, 2);
  }

  @ParameterizedTest
  @CsvSource({"flaky, db.configure", "join, web>db.target.establish"})
  void whatAKillCutOffRunsAgainOnlyWithAReset(String task, String label) {
    fixture.taking(task, Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    String id = fixture.startUntil("install", label);
    fixture.cancel(id, Cancellation.KILL);
    int rows = fixture.journal().size();

    assertThat(resumability(id)).isEqualTo(Resumability.NEEDS_RESET);
    assertThatThrownBy(() -> fixture.resume(id, false)).hasMessageContainingAll("cut off", "reset");
    assertThat(fixture.journal()).hasSize(rows);
    assertThat(fixture.resume(id, true).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.runs(label)).hasSize(2);
    fixture.assertVerifies();
  }

  @Test
  void aCancelledExecutionGoesOnAfterTheOperationThatWasLeftToEnd() {
    fixture.taking("flaky", Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    String id = fixture.startUntil("install", "db.configure");
    fixture.cancel(id, Cancellation.CANCEL);

    assertThat(resumability(id)).isEqualTo(Resumability.POSSIBLE);
    assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.labels()).doesNotHaveDuplicates().hasSize(5);
  }

  @Test
  void theWorkflowSeesOneResultForAllRunsOfAPhaseAndNoCleanUp() {
    List<PhaseResult> seen = new ArrayList<>();
    String lifecycle = "cloudify.interfaces.lifecycle.";
    fixture
        .task("quick", any -> Outcome.done(Value.of("fine")))
        .task("flaky", this::unlessBroken)
        .workflow(
            SampleWorkflows.of(
                "twice",
                context -> {
                  if (!context.earlier().isEmpty()) {
                    seen.clear();
                    seen.addAll(context.earlier());
                    return Next.endingAs(seen.get(0));
                  }
                  Step.RunOperation undo = Step.run(lifecycle + "start");
                  Schedule.Builder schedule = Schedule.builder();
                  schedule.add(
                      SampleWorkflows.idOf(context, "db"),
                      List.of(
                          Step.run(lifecycle + "create"),
                          Step.run(lifecycle + "configure").withCleanUp(List.of(undo, undo))));
                  return Next.phase("only", schedule.build()).remembering(Value.of("note"));
                }))
        .deploy(folder, BLUEPRINT);
    String id = fixture.execute("twice").id();
    broken = false;

    fixture.resume(id, false);

    assertThat(fixture.labels())
        .containsExactly("db.create", "db.configure", "db.start", "db.start", "db.configure");
    assertThat(seen).hasSize(1);
    assertThat(seen.get(0).memo()).isEqualTo(Value.of("note"));
    assertThat(seen.get(0).segments().get(0).returned())
        .isEqualTo(Map.of(0, Value.of("fine"), 1, Value.of("mended")));
  }

  @Test
  void onlyTheLatestExecutionThatDidNotSucceedCanBeResumed() {
    fixture.task("flaky", this::unlessBroken).deploy(folder, BLUEPRINT);
    String failed = fixture.execute("install").id();
    broken = false;
    String succeeded = fixture.execute("install").id();

    assertThatThrownBy(() -> fixture.resume(failed, true)).hasMessageContaining("has followed it");
    assertThatThrownBy(() -> fixture.resume(succeeded, true)).hasMessageContaining("has succeeded");
    assertThat(resumability(failed)).isEqualTo(Resumability.IMPOSSIBLE);
  }

  @Test
  void anExecutionWhoseInstancesWereReplacedIsNotResumed() {
    fixture
        .workflow(SampleWorkflows.of("doomed", context -> Next.failure("no")))
        .deploy(folder, BLUEPRINT);
    String id = fixture.execute("doomed").id();
    fixture.deploy(folder, "node_templates: {other: {type: cloudify.nodes.Root}}");

    assertThatThrownBy(() -> fixture.resume(id, true)).hasMessageContaining("replaced");
  }

  @Test
  void aCrashAfterAnyWriteOfAResumeRepeatsNoSuccess() {
    fixture.task("flaky", this::unlessBroken);
    for (int write = 1; write <= 14; write++) {
      broken = true;
      fixture.begin(write).deploy(folder, BLUEPRINT);
      String id = fixture.execute("install").id();
      broken = false;
      int fatal = fixture.sandbox().writes() + write;
      fixture.sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == fatal);

      assertThat(fixture.resume(id, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
      assertThat(fixture.runs("db.create")).hasSize(1);
      fixture.assertVerifies();
    }
  }

  private Resumability resumability(String id) {
    return fixture.await(orrery -> orrery.executions().resumability(id));
  }
}
