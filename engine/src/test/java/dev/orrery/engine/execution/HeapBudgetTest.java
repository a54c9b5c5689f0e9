package dev.orrery.engine.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Activity;
import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.engine.EngineFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class HeapBudgetTest {
  private static final String NODES =
      """
      node_templates:
        app:
          type: cloudify.nodes.Root
          instances: {deploy: %d}
          interfaces:
            cloudify.interfaces.lifecycle: {create: test.slow}
      """;

  /** Room for ten instances. */
  @RegisterExtension
  final EngineFixture fixture = new EngineFixture().configured("orrery.executions.memory = 100KiB");

  @TempDir Path folder;

  @Test
  void whatCannotFitIsRefusedBeforeAnythingIsJournaled() {
    assertThatThrownBy(() -> fixture.deploy(folder, NODES.formatted(20)))
        .hasMessageContainingAll("20 node instances", "orrery.executions.memory");
    assertThat(fixture.journal()).isEmpty();

    fixture.deploy(folder, NODES.formatted(2));
    fixture.execute("install");
    int events = fixture.journal().size();
    assertThatThrownBy(
            () -> fixture.execute("scale", "{'scalable_entity_name': 'app', 'delta': 20}"))
        .hasMessageContaining("22 node instances");
    assertThat(fixture.journal()).hasSize(events);
  }

  @Test
  void whatDoesNotFitBesideAnotherWaitsForItAndCanBeCancelled() {
    fixture.taking("slow", Duration.ofHours(1));
    Bundle bundle = EngineFixture.bundle(folder, NODES.formatted(6));
    fixture.apply(bundle, Arguments.none());
    fixture.startUntil("install", "app.create");
    List<Activity> watched = new ArrayList<>();
    fixture.sandbox().engine().activities().watch("second", watched::add);
    String waiting = startInstallOf("second", bundle);
    String unwanted = startInstallOf("third", bundle);

    assertThat(fixture.cancel(unwanted, Cancellation.CANCEL).status())
        .isEqualTo(ExecutionStatus.CANCELLED);
    assertThat(fixture.drive(waiting).status()).isEqualTo(ExecutionStatus.TERMINATED);

    assertThat(watched.toString()).contains("other executions hold").doesNotContain("Refusal");
    List<EngineFixture.Run> runs = fixture.runs();
    assertThat(runs).hasSize(12);
    assertThat(runs.get(6).at()).isAfterOrEqualTo(runs.get(5).at().plus(Duration.ofHours(1)));
  }

  private String startInstallOf(String id, Bundle bundle) {
    fixture.await(orrery -> orrery.deployments().apply(id, bundle, Arguments.none(), "tester"));
    return fixture
        .await(orrery -> orrery.executions().start(ExecutionRequest.of(id, "install", "tester")))
        .id();
  }
}
