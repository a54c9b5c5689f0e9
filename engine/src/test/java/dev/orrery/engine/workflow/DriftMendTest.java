package dev.orrery.engine.workflow;

import static dev.orrery.engine.EngineFixture.ID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A schedule that checks for drift and mends it, on an engine that works by itself. */
class DriftMendTest {
  private static final String BLUEPRINT =
      """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.make}
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.quick, check_drift: test.look, update: test.mend}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;
  private boolean drifted;
  private boolean broken;

  private void installAndDrift() {
    fixture
        .task("make", call -> broken ? Outcome.aborted("broken") : Outcome.done())
        .task("look", call -> drifted ? Outcome.done(Value.of("port")) : Outcome.done())
        .task(
            "mend",
            call -> {
              drifted = false;
              return Outcome.done();
            })
        .deploy(folder, BLUEPRINT);
    fixture.execute("install");
    drifted = true;
    fixture.sandbox().becomeAutonomous();
    Routine once = Routine.of("check_drift", Timing.once(fixture.loop().instant().plusSeconds(2)));
    Arguments mend = Arguments.none().withText("mend", "true");
    fixture.await(orrery -> orrery.schedules().create(ID, "mend", once, mend, "ann"));
  }

  private List<ExecutionInfo> executions() {
    return fixture.sandbox().storage().catalog().executions();
  }

  /** Only an awaited call starts the engine again after a crash. */
  private void passSomeTime() {
    fixture.await(
        orrery -> {
          CompletableFuture<Boolean> passed = new CompletableFuture<>();
          fixture.loop().after(Duration.ofSeconds(20), () -> passed.complete(true));
          return passed;
        });
  }

  @Test
  void aCrashAfterAnyWriteLosesNeitherTheUpdateNorTheCheckAfterIt() {
    for (int write = 1; write <= 24; write++) {
      fixture.begin(write);
      installAndDrift();
      int fatal = fixture.sandbox().writes() + write;
      fixture.sandbox().crashAfterWriteIf(() -> fixture.sandbox().writes() == fatal);

      passSomeTime();

      assertThat(executions())
          .allMatch(each -> each.status() == ExecutionStatus.TERMINATED)
          .extracting(ExecutionInfo::workflowId)
          .containsExactly("install", "check_drift", "update", "check_drift");
      assertThat(fixture.await(orrery -> orrery.deployments().health(ID)).drifted()).isZero();
      fixture.assertVerifies();
    }
  }

  @Test
  void whatFailsWhileTheUpdateIsQueuedCanBeResumedAndTheDriftIsMendedLater() {
    installAndDrift();
    broken = true;
    fixture.loop().runUntil(() -> executions().size() >= 2);
    ExecutionRequest first =
        ExecutionRequest.of(ID, "reinstall", "ann")
            .withParameters(Arguments.none().withText("node_ids", "db"))
            .withQueue(true);
    String failed = fixture.await(orrery -> orrery.executions().start(first)).id();
    passSomeTime();

    assertThat(executions())
        .filteredOn(each -> each.causedBy().isPresent())
        .hasSize(2)
        .allMatch(each -> each.status() == ExecutionStatus.CANCELLED && each.startedAt().isEmpty());
    broken = false;
    assertThat(fixture.resume(failed, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(drifted).isTrue();

    fixture.execute("check_drift", "{'mend': true}");
    passSomeTime();
    assertThat(drifted).isFalse();
    fixture.assertVerifies();
  }

  @Test
  void noUpdateIsQueuedWhileAnExecutionCanBeResumed() {
    installAndDrift();
    broken = true;
    String failed =
        fixture
            .execute("execute_operation", "{'operation': 'cloudify.interfaces.lifecycle.create'}")
            .id();
    passSomeTime();

    assertThat(executions())
        .extracting(ExecutionInfo::workflowId)
        .containsExactly("install", "execute_operation", "check_drift");
    broken = false;
    assertThat(fixture.resume(failed, false).status()).isEqualTo(ExecutionStatus.TERMINATED);
  }
}
