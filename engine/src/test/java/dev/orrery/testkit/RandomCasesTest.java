package dev.orrery.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dcases=N} runs more cases, a tenth of them swept too; {@code -DfirstCase=N} others. */
class RandomCasesTest {
  private static final int CASES = Integer.getInteger("cases", 200);
  private static final int FIRST = Integer.getInteger("firstCase", 0);
  private static final Simulator SIMULATOR = new Simulator();

  @TempDir Path folder;

  @AfterAll
  static void close() {
    SIMULATOR.close();
  }

  @Test
  void faultsAndCrashesChangeNoResultAndOneSeedGivesOneHistory() {
    int crashes = 0;
    for (int seed = FIRST; seed < FIRST + CASES; seed++) {
      RandomCase drawn = new RandomCase(seed, 5);
      Simulation calm = drawn.calm(folder).using(SIMULATOR);
      SimulatedRun expected = calm.execute(drawn.workflow());
      Simulation troubled = drawn.troubled(calm, expected.writes());

      SimulatedRun run = troubled.execute(drawn.workflow());

      String what = "case " + seed + ", " + drawn;
      assertThat(run.violations()).as(what).isEmpty();
      assertThat(run.execution().status()).as(what).isEqualTo(expected.execution().status());
      assertThat(run.liveState())
          .as(what)
          .isEqualTo(expected.liveState())
          .isEqualTo(run.replayedState());
      assertThat(SimulationTest.rowsOf(troubled.execute(drawn.workflow()).audit()))
          .as(what)
          .isEqualTo(SimulationTest.rowsOf(run.audit()));
      crashes += run.crashes();
    }
    assertThat(crashes).as("the cases do crash").isGreaterThanOrEqualTo(CASES / 2);
  }

  @Test
  void aCrashAfterAnyWriteChangesNoResult() {
    for (int seed = FIRST, swept = 0; swept < CASES / 10; seed++) {
      RandomCase drawn = new RandomCase(seed, 3);
      Simulation simulation = drawn.calm(folder).using(SIMULATOR).seed(seed);
      // A sweep's time grows with the square of the writes.
      if (simulation.execute(drawn.workflow()).writes() <= 100) {
        Findings findings = simulation.sweep(drawn.workflow());

        assertThat(findings.deviations()).as("case " + seed + ", " + drawn).isEmpty();
        swept++;
      }
    }
  }

  @Test
  void aHistoryDoesNotDependOnWhatItsSimulatorRanBefore() {
    RandomCase drawn = new RandomCase(FIRST, 6);
    Simulation simulation = drawn.troubled(drawn.calm(folder), 20);
    simulation.using(SIMULATOR).seed(1).execute("install");

    assertThat(SimulationTest.rowsOf(simulation.using(SIMULATOR).execute("install").audit()))
        .isEqualTo(SimulationTest.rowsOf(simulation.execute("install").audit()));
  }
}
