package dev.orrery.testkit;

import static dev.orrery.testkit.RunAssert.assertThat;
import static dev.orrery.testkit.Script.failTimes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The test that docs/guides/simulation.md shows. */
class ShopTest {
  private static final Path SHOP = Path.of("../examples/shop/blueprint.yaml");

  @Test
  void webWaitsForAFlakyDatabaseAcrossACrash() {
    SimulatedRun run =
        Simulation.of(SHOP)
            .seed(42)
            .retries(5, Duration.ofMinutes(10)) // virtual minutes
            .on("database", "start", failTimes(2).thenSucceed().setting("port", Value.of(5432)))
            .crashAfter("database", "configure")
            .execute("install");

    assertThat(run)
        .succeeded()
        .ranInOrder("database.start", "web.create")
        .hasOutput("database_port", Value.of(5432));
    assertThat(run.attempts("database", "configure")).hasSize(1); // finished work never runs again
    assertThat(run.attempts("database", "start")).hasSize(3);
    assertThat(run.replayedState()).isEqualTo(run.liveState());
  }

  @Test
  void theDocsShowThatTestAndTheExamplesScenario() throws IOException {
    String source = Files.readString(Path.of("src/test/java/dev/orrery/testkit/ShopTest.java"));
    String test =
        source.substring(
            source.indexOf("  @Test"), source.indexOf("\n\n  @Test", source.indexOf("void web")));

    assertThat(Files.readString(Path.of("../docs/guides/simulation.md")))
        .contains(test.stripIndent(), Files.readString(SHOP.resolveSibling("flaky-database.yaml")));
  }
}
