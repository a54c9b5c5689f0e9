package dev.orrery.testkit;

import static dev.orrery.testkit.RunAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioTest {
  private static final Simulation SHOP = Simulation.of(Path.of("../examples/shop/blueprint.yaml"));

  @TempDir Path folder;

  private Simulation with(String scenario) throws IOException {
    return SHOP.scenario(Files.writeString(folder.resolve("scenario.yaml"), scenario));
  }

  @Test
  void theExampleScriptsFailuresDurationsWritesAndACrash() {
    SimulatedRun run =
        SHOP.retries(2, Duration.ofSeconds(1))
            .scenario(Path.of("../examples/shop/flaky-database.yaml"))
            .execute("install");

    assertThat(run).succeeded().hasOutput("database_port", Value.of(5432));
    assertThat(run.crashes()).isEqualTo(1);
    assertThat(run.duration()).isEqualTo(Duration.ofSeconds(2 + 2 + 6 + 6 + 30 + 60 + 2 + 2));
    assertThat(run.attempts("database", "start"))
        .extracting(each -> each.message().orElse(""))
        .contains("the disk is not ready");
  }

  @Test
  void everyOutcomeAndEveryKindOfCrashCanBeWritten() throws IOException {
    SimulatedRun run =
        with("""
            usual_duration: 0
            operations:
              - {node: database, operation: create, attempts: [{outcome: retry, retry_after: 1.5}, {returns: 1}]}
              - {node: web, operation: establish, set_on_source: {a: 1}, outcome: abort, message: denied}
            crashes: [{after_write: 1}, {node: web, during: start}]
            """)
            .execute("install");

    assertThat(run).failed().leftRuntimeProperty("web", "a", Value.of(1));
    assertThat(run.execution().error().orElseThrow()).contains("denied");
    assertThat(run.duration()).isEqualTo(Duration.ofMillis(1500));
    assertThat(run.crashes()).isEqualTo(2);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "[a] | the file must be a map",
        "operation: [] | cannot have 'operation'",
        "operations: {node: web} | operations must be a list",
        "operations: [{operation: start}] | operations[0] needs 'node'",
        "operations: [{node: web, operation: start, outcome: explode}] | operations[0].outcome must be succeed",
        "operations: [{node: web, operation: start, message: oops}] | does not go with the outcome succeed",
        "operations: [{node: web, operation: start, duration: soon}] | operations[0].duration must be a time",
        "operations: [{node: web, operation: start, duration: -1s}] | must be a time",
        "operations: [{node: web, operation: start, attempts: [{times: 0}]}] | attempts[0].times must be a whole",
        "operations: [{node: web, operation: start, times: 2, attempts: [{}]}] | cannot have 'times'",
        "operations: [{node: web, operation: start, set: 1}] | set must be a map",
        "operations: [{node: wbe, operation: start}] | 'wbe.start' names no node",
        "operations: [{node: web, operation: strat}] | 'web.strat' names no mapped operation",
        "operations: [{node: web, operation: start, set: {a: {get_attribute: [db, a]}}}] | reads 'db', which is no node",
        "crashes: [{node: web}] | needs 'after'",
        "crashes: [{node: web, during: start, after: start}] | cannot have 'after'",
        "operations: [ | end"
      })
  void aMistakeIsNamedWithItsPlace(String scenario, String message) {
    assertThatThrownBy(() -> with(scenario).execute("install"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }
}
