package dev.orrery.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.orrery.testkit.RunAssert;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

class SimulatorExtensionTest {
  private static final Simulation SHOP = Simulation.of(Path.of("../examples/shop/blueprint.yaml"));

  /** Maven leaves nested classes out, so only the test below runs these. */
  @ExtendWith(SimulatorExtension.class)
  static class UsersTests {
    @Test
    void passes(Simulator simulator) {
      RunAssert.assertThat(SHOP.using(simulator).execute("install")).succeeded();
    }

    @Test
    void failsAfterARun(Simulator simulator) {
      RunAssert.assertThat(SHOP.using(simulator).seed(7).crashAfterWrite(3).execute("install"))
          .failed();
    }

    @Test
    void failsACheck(Simulator simulator) {
      SHOP.using(simulator).atEnd("no crash", run -> run.crashes() == 0).sweep("install");
    }

    @Test
    void failsWithNoRun() {
      throw new AssertionError("for another reason");
    }
  }

  @Test
  void onlyAFailedTestThatSimulatedGetsTheLineThatRepeatsItsRun() {
    Map<String, String> lines = new HashMap<>();
    TestExecutionListener listener =
        new TestExecutionListener() {
          @Override
          public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
            lines.put(test.getDisplayName(), entry.getKeyValuePairs().get("repeat"));
          }
        };

    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(UsersTests.class))
                .build(),
            listener);

    assertThat(lines)
        .isEqualTo(
            Map.of(
                "failsAfterARun(Simulator)",
                    ".seed(7).onlyFaults(\"crash after write 3\").execute(\"install\")",
                "failsACheck(Simulator)",
                    ".seed(0).onlyFaults(\"crash after write 1\").execute(\"install\")"));
  }
}
