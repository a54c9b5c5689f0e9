package example.site;

import static example.site.FakeVolumes.WORLD;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.SimulationFailure;
import dev.orrery.testkit.Simulator;
import dev.orrery.testkit.junit.SimulatorExtension;
import dev.orrery.testkit.scenario.ScenarioRunner;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each bug passes a run with no fault. The simulator finds it, and shrinks it to one fault. */
@ExtendWith(SimulatorExtension.class)
class PlantedBugsTest {
  @Test
  void aCreateThatDoubles(Simulator simulator) {
    Simulation site =
        Simulation.of(Path.of("blueprint/blueprint.yaml"))
            .using(simulator)
            .plugin(WORLD, HastyVolumes::new)
            .invariant("one volume", now -> now.world(WORLD).count() <= 1);
    site.execute("install");

    SimulationFailure failure =
        assertThrows(SimulationFailure.class, () -> site.withRandomFaults().sweep("install"));

    failure.summary().forEach(System.out::println);
    assertEquals(List.of("crash during attempt 1 of volume#1.create"), failure.faults());
    assertTrue(failure.faultsAtFirst() > 1);
  }

  @Test
  void aMissingRelationship(Simulator simulator) {
    SimulationFailure failure = failureOf("bugs/missing-relationship.yaml", simulator);

    assertEquals("workflows[0].expect.outputs.volumes", failure.check());
    assertEquals(1, failure.faults().size());
    assertTrue(failure.faultsAtFirst() > 1);
  }

  @Test
  void aRolloutThatTakesTwoDown(Simulator simulator) {
    SimulationFailure failure = failureOf("bugs/two-down.yaml", simulator);

    assertEquals("workflows[1].expect.least_started.web", failure.check());
    assertEquals(1, failure.faults().size());
    assertTrue(failure.faultsAtFirst() > 1);
  }

  private static SimulationFailure failureOf(String scenario, Simulator simulator) {
    ScenarioRunner runner = new ScenarioRunner().using(simulator);
    runner.runs(0).crashSweep(false).run(Path.of(scenario)).assertPassed();
    return runner.run(Path.of(scenario)).failure().orElseThrow().cause();
  }
}
