package dev.orrery.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkflowReplayTest {
  private static final Path SHOP = Path.of("../examples/shop/blueprint.yaml");

  /** Runs one operation of the database in each phase. */
  private record InTurn(List<String> operations) implements Workflow {
    InTurn(String... operations) {
      this(List.of(operations));
    }

    @Override
    public String name() {
      return "in_turn";
    }

    @Override
    public Next next(WorkflowContext context) {
      int done = context.earlier().size();
      if (done == operations.size()) {
        return Next.success();
      }
      Schedule.Builder schedule = Schedule.builder();
      schedule.add(
          context.layout().instancesOf("database").get(0).id(),
          List.of(Step.run("cloudify.interfaces.lifecycle." + operations.get(done))));
      return Next.phase("step", schedule.build());
    }
  }

  private static final Audit HISTORY =
      Simulation.of(SHOP)
          .workflow(new InTurn("configure", "start"))
          .after("install")
          .after("in_turn")
          .after(
              "scale",
              Arguments.of(
                  Value.Dict.EMPTY
                      .with("scalable_entity_name", Value.of("web"))
                      .with("delta", Value.of(2))))
          .after("heal")
          .execute("uninstall")
          .audit();

  private static ReplayResult replayed(Workflow changed) {
    List<ReplayResult> results = WorkflowReplay.of(HISTORY).workflow(changed).run();
    assertThat(results).hasSize(1);
    return results.get(0);
  }

  @Test
  void todaysCodeCarriesOnAllButTheWorkflowThatItLacks() {
    assertThat(WorkflowReplay.of(HISTORY).run())
        .extracting(each -> each.execution().workflowId() + " " + each.verdict().label())
        .containsExactly(
            "install carries_on",
            "in_turn unknown",
            "scale carries_on",
            "heal carries_on",
            "uninstall carries_on");
  }

  @Test
  void aPhaseAfterTheRecordedOnesIsNoDeparture() {
    assertThat(replayed(new InTurn("configure", "start", "create")).verdict())
        .isEqualTo(ReplayResult.Verdict.CARRIES_ON);
  }

  @Test
  void anotherPhaseIsADepartureThatTheEngineWouldNotNotice() {
    ReplayResult result = replayed(new InTurn("configure", "create", "start"));

    assertThat(result.failsResume()).isFalse();
    assertThat(String.join("\n", result.lines()))
        .containsSubsequence("departs at phase 2", "recorded:", "start", "now asks:", "create");
  }

  @Test
  void codeThatBreaksOnTheRecordedPhasesWouldFailAResume() {
    Workflow shorter = new InTurn("configure");

    assertThat(replayed(shorter).failsResume()).isTrue();
    assertThatThrownBy(WorkflowReplay.of(HISTORY).workflow(shorter)::requireAllCarryOn)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("now asks: the end");
  }

  @Test
  void aReplayOfNothingIsRefused() {
    assertThatThrownBy(WorkflowReplay.of(HISTORY).execution("none")::run)
        .hasMessageContaining("has no execution 'none'");
  }

  @Test
  void anExecutionThatTheChangedCodeDoesNotConcernIsRefused() {
    WorkflowReplay replay =
        WorkflowReplay.of(HISTORY)
            .workflow(new InTurn())
            .execution(HISTORY.executions().get(0).id());

    assertThatThrownBy(replay::run)
        .hasMessageContaining("ran 'install', which is not a workflow of this code");
  }
}
