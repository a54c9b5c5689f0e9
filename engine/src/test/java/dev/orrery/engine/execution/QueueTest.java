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

  @RegisterExtension final EngineFixture rig = new EngineFixture();
  @TempDir Path folder;

  private String install;

  @BeforeEach
  void startAnInstall() {
    rig.taking("slow", Duration.ofHours(1)).deploy(folder, BLUEPRINT);
    install = rig.startUntil("install", "app.create");
  }

  private ExecutionInfo queue(String workflow) {
    return rig.await(
        orrery -> orrery.executions().start(EngineFixture.request(workflow).withQueue(true)));
  }

  private List<ExecutionStatus> statuses() {
    return rig.await(orrery -> orrery.executions().list()).stream()
        .map(ExecutionInfo::status)
        .toList();
  }

  @Test
  void queuedExecutionsRunInTheirOrderAlsoAcrossACrash() {
    ExecutionInfo uninstall = queue("uninstall");
    String again = queue("install").id();
    assertThat(uninstall.status()).isEqualTo(ExecutionStatus.QUEUED);
    assertThat(uninstall.startedAt()).isEmpty();
    rig.sandbox().crash();

    rig.drive(again);

    assertThat(rig.labels())
        .containsExactly("app.create", "app.create", "app.delete", "app.create");
    assertThat(statuses()).hasSize(3).containsOnly(ExecutionStatus.TERMINATED);
    rig.assertVerifies();
  }

  @Test
  void oneThatIsCancelledInTheQueueNeverRuns() {
    String id = queue("uninstall").id();

    assertThat(rig.cancel(id, Cancellation.CANCEL).status()).isEqualTo(ExecutionStatus.CANCELLED);

    assertThat(rig.drive(install).status()).isEqualTo(ExecutionStatus.TERMINATED);
    assertThat(rig.labels()).containsExactly("app.create");
    assertThatThrownBy(() -> rig.resume(id, false)).hasMessageContaining("never started");
    rig.assertVerifies();
  }

  @Test
  void oneThatCannotRunWhenItsTurnComesFailsAndTheNextGoesOn() {
    String second = queue("install").id();

    rig.drive(queue("uninstall").id());

    assertThat(rig.drive(second).error().orElseThrow()).contains("every instance is started");
    assertThat(statuses())
        .containsExactly(
            ExecutionStatus.TERMINATED, ExecutionStatus.FAILED, ExecutionStatus.TERMINATED);
  }

  @Test
  void aQueueThatACrashLeftKeepsOthersOutAndCanBeEmptied() {
    String waiting = queue("uninstall").id();
    rig.sandbox().crash();
    rig.cancel(install, Cancellation.KILL);

    assertThatThrownBy(() -> rig.execute("install")).hasMessageContaining(waiting);
    assertThatThrownBy(
            () -> rig.await(orrery -> orrery.deployments().delete(EngineFixture.ID, true, "me")))
        .hasMessageContaining(waiting);
    rig.cancel(waiting, Cancellation.CANCEL);

    assertThat(rig.execute("install").status()).isEqualTo(ExecutionStatus.TERMINATED);
    rig.assertVerifies();
  }

  @Test
  void aWrongRequestIsRefusedBeforeItIsQueued() {
    int rows = rig.journal().size();

    assertThatThrownBy(() -> queue("instal")).hasMessageContainingAll("instal", "uninstall");
    assertThatThrownBy(() -> rig.execute("uninstall")).hasMessageContaining("unfinished install");

    assertThat(rig.journal()).hasSize(rows);
  }

  @Test
  void withNothingToWaitForItStartsAtOnce() {
    rig.drive(install);

    assertThat(queue("uninstall").status()).isNotEqualTo(ExecutionStatus.QUEUED);
  }
}
