package dev.orrery.engine.workflow;

import static dev.orrery.testkit.RunAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scaling in the test kit, whose scripts and assertions name instances that come and go. */
class ScaleSweepTest {
  private static final Simulator SIMULATOR = new Simulator();

  @TempDir Path folder;
  private Simulation installed;

  @BeforeEach
  void install() {
    installed =
        Simulation.of(EngineFixture.bundle(folder, ScaleTest.SHOP))
            .using(SIMULATOR)
            .checkingReplay()
            .on("app>db", "establish", Script.doing(ScaleTest::enrol))
            .after("install");
  }

  @AfterAll
  static void close() {
    SIMULATOR.close();
  }

  private static Arguments vms(int delta) {
    return Arguments.none().withText("scalable_entity_name", "vm").with("delta", Value.of(delta));
  }

  private static SimulatedRun swept(Simulation simulation, Arguments parameters) {
    Findings findings = simulation.sweep("scale", parameters);
    assertThat(findings.deviations()).isEmpty();
    return findings.baseline();
  }

  @Test
  void aScaleOutSurvivesACrashAfterAnyWrite() {
    assertThat(swept(installed, vms(1)))
        .succeeded()
        .ranInOrder("vm#2.create", "app#2.start", "lb>app#2.establish")
        .leftRuntimeProperty("db", "clients", Value.of(2));
  }

  @Test
  void aScaleInSurvivesACrashAfterAnyWrite() {
    assertThat(swept(installed.after("scale", vms(1)), vms(-1)))
        .succeeded()
        .ranInOrder("lb>app#2.unlink", "app#2.delete", "vm#2.delete")
        .didNotRun("vm#1.delete");
  }

  @Test
  void aRollbackSurvivesACrashAfterAnyWrite() {
    assertThat(swept(installed.on("lb>app#2", "establish", Script.abort()), vms(1)))
        .failed()
        .ranInOrder("app#2>db.establish", "app#2.delete", "vm#2.delete")
        .leftRuntimeProperty("db", "clients", Value.of(1));
  }

  @Test
  void anAbortSurvivesACrashAfterAnyWriteThoughTheNewIdsDiffer() {
    Simulation leftOver =
        installed
            .on("app#3", "create", Script.abort())
            .after("scale", vms(2).withText("rollback_if_failed", "false"));

    assertThat(swept(leftOver, vms(1).withText("abort_started", "true")))
        .succeeded()
        .madeAttempts("vm.delete", 2);
  }

  @Test
  void aCrashMayWaitForAnInstanceThatIsYetToComeButNotForOneThatNeverDoes() {
    assertThat(installed.crashAfter("app#2", "create").execute("scale", vms(1)).crashes())
        .isEqualTo(1);
    assertThatThrownBy(() -> installed.crashAfter("app#3", "create").execute("scale", vms(1)))
        .hasMessageContaining("'app#3.create' names no node");
  }

  @Test
  void aRehearsalGivesNewInstancesIdsOfTheirOwn() {
    SimulatedRun run = installed.execute("scale", vms(1));
    for (int i = 0; i < 2; i++) {
      run = Simulation.rehearsing(run.audit()).using(SIMULATOR).execute("scale", vms(1));
      assertThat(run).succeeded().madeAttempts("app.create", 1);
    }
    assertThat(run.instances())
        .extracting(NodeInstanceInfo::id)
        .hasSize(10)
        .doesNotHaveDuplicates();
  }
}
