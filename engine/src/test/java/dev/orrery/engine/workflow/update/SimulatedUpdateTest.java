package dev.orrery.engine.workflow.update;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.engine.EngineFixture;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatedUpdateTest {
  @TempDir Path before;
  @TempDir Path after;

  private static final Arguments TO_NEXT = Arguments.none().withText("blueprint_id", "next");

  private Simulation shop() {
    return Simulation.of(EngineFixture.bundle(before, UpdateBlueprints.BEFORE))
        .uploading("next", EngineFixture.bundle(after, UpdateBlueprints.AFTER))
        .after("install");
  }

  @Test
  void survivesACrashAfterAnyWrite() {
    Findings findings = shop().on("api", "update", Script.abort()).sweep("update", TO_NEXT);

    assertThat(findings.baseline().execution().error()).isEmpty();
    assertThat(findings.baseline().attempts("api", "delete")).hasSize(1);
    assertThat(findings.runs()).isGreaterThan(50);
    assertThat(findings.deviations()).isEmpty();
  }

  @Test
  void namesTheNodesOfBothBlueprints() {
    SimulatedRun run =
        shop()
            .on("cache", "start", Script.failTimes(1).thenSucceed())
            .crashAfter("cache", "create")
            .crashAfter("legacy", "delete")
            .withRandomFaults()
            .checkingReplay()
            .execute("update", TO_NEXT);

    assertThat(run.execution().error()).isEmpty();
    assertThat(run.crashes()).isEqualTo(2);
    assertThat(run.attempts("legacy", "delete")).isNotEmpty();
    assertThat(run.attempts("cache", "start")).hasSizeGreaterThan(1);
    assertThat(run.violations()).isEmpty();
    assertThatThrownBy(
            () -> shop().on("cash", "start", Script.succeed()).execute("update", TO_NEXT))
        .hasMessageContaining("cash");
  }
}
