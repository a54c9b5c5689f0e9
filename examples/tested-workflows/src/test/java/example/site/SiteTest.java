package example.site;

import static dev.orrery.testkit.RunAssert.assertThat;
import static example.site.FakeVolumes.WORLD;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.orrery.api.Arguments;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import dev.orrery.testkit.junit.SimulatorExtension;
import dev.orrery.testkit.scenario.ScenarioFiles;
import dev.orrery.testkit.scenario.ScenarioRunner;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** A simulation finds the Java workflows on the class path, as Orrery finds them in the jar. */
@ExtendWith(SimulatorExtension.class)
class SiteTest {
  private final Simulation site;

  SiteTest(Simulator simulator) {
    site =
        Simulation.of(Path.of("blueprint/blueprint.yaml"))
            .using(simulator)
            .plugin(WORLD, Volumes::new)
            .requiringSameResults();
  }

  @TestFactory
  Stream<DynamicTest> scenarios(Simulator simulator) {
    ScenarioRunner runner = new ScenarioRunner().using(simulator);
    return ScenarioFiles.in(Path.of("scenarios")).scenarios().stream()
        .map(file -> dynamicTest(file.toString(), () -> runner.run(file).assertPassed()));
  }

  @Test
  void noCrashDoublesTheVolume() {
    site.invariant("one volume", now -> now.world(WORLD).count() <= 1).sweep("install");
  }

  @Test
  void noCrashLeavesTheVolumeBehind() {
    site.after("install")
        .atEnd("no volume", run -> run.world(WORLD).count() == 0)
        .sweep("uninstall");
  }

  @Test
  void aSlowStartHoldsBackTheNextServer() {
    SimulatedRun run =
        site.following(site.execute("install"))
            .on("web#1", "start", Script.failTimes(3).thenSucceed())
            .invariant("two serve", now -> now.inService("web") >= 2)
            .execute("rollout", Arguments.none().with("version", Value.of("v2")));

    assertThat(run).succeeded().ranInOrder("web#1.start", "web#2.stop");
  }
}
