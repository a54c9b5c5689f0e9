package dev.orrery.engine.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.engine.EngineFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class QueueTest {
  private static final String BLUEPRINT =
      """
      node_templates:
        app:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.slow, delete: test.quick}
      """;

  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  private String install;

  @BeforeEach
  void startAnInstall() {
    fixture.taking("slow", Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    install = fixture.startUntil("install", "app.create");
  }

  private ExecutionInfo queue(String workflow) {
    return fixture.await(
        orrery -> orrery.executions().start(EngineFixture.request(workflow).withQueue(true)));
  }

  private List<ExecutionStatus> statuses() {
    return fixture.await(orrery -> orrery.executions().list()).stream()
        .map(ExecutionInfo::status)
        .toList();
  }

  @Test
  void queuedExecutionsRunInTheirOrderAlsoAcrossACrash() {
    ExecutionInfo uninstall = queue("uninstall");
    String again = queue("install").id();
    assertThat(uninstall.status()).isEqualTo(ExecutionStatus.QUEUED);
    assertThat(uninstall.startedAt()).isEmpty();
    fixture.sandbox().crash();

    fixture.drive(again);

    assertThat(fixture.labels())
        .containsExactly("app.create", "app.create", "app.delete", "app.create");
    assertThat(statuses()).hasSize(3).containsOnly(ExecutionStatus.TERMINATED);
    fixture.assertVerifies();
  }

  @Test
  void oneThatIsCancelledInTheQueueNeverRuns() {
    String id = queue("uninstall").id();

    assertThat(fixture.cancel(id, Cancellation.CANCEL).status())
        .isEqualTo(ExecutionStatus.CANCELLED);

    assertThat(fixture.drive(install).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(fixture.labels()).containsExactly("app.create");
    assertThatThrownBy(() -> fixture.resume(id, false)).hasMessageContaining("never started");
    fixture.assertVerifies();
  }

  @Test
  void oneThatCannotRunWhenItsTurnComesFailsAndTheNextGoesOn() {
    String second = queue("install").id();

    fixture.drive(queue("uninstall").id());

    assertThat(fixture.drive(second).error().orElseThrow()).contains("every instance is started");
    assertThat(statuses())
        .containsExactly(
            ExecutionStatus.TERMINATED, ExecutionStatus.FAILED, ExecutionStatus.TERMINATED);
  }

  @Test
  void aQueueThatACrashLeftKeepsOthersOutAndCanBeEmptied() {
    String waiting = queue("uninstall").id();
    fixture.sandbox().crash();
    fixture.cancel(install, Cancellation.KILL);

    assertThatThrownBy(() -> fixture.execute("install")).hasMessageContaining(waiting);
    assertThatThrownBy(
            () ->
                fixture.await(orrery -> orrery.deployments().delete(EngineFixture.ID, true, "me")))
        .hasMessageContaining(waiting);
    fixture.cancel(waiting, Cancellation.CANCEL);

    assertThat(fixture.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    fixture.assertVerifies();
  }

  @Test
  void aWrongRequestIsRefusedBeforeItIsQueued() {
    int rows = fixture.journal().size();

    assertThatThrownBy(() -> queue("instal")).hasMessageContainingAll("instal", "uninstall");
    assertThatThrownBy(() -> fixture.execute("uninstall"))
        .hasMessageContaining("unfinished install");

    assertThat(fixture.journal()).hasSize(rows);
  }

  @Test
  void withNothingToWaitForItStartsAtOnce() {
    fixture.drive(install);

    assertThat(queue("uninstall").status()).isNotEqualTo(ExecutionStatus.QUEUED);
  }
}
