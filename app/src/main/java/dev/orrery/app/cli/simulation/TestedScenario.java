package dev.orrery.app.cli.simulation;

import dev.orrery.testkit.scenario.ScenarioResult;
import java.time.Duration;
import java.util.Optional;

/**
 * A scenario's result, as {@code test} reports it.
 *
 * @param took real time
 * @param repeat the command that repeats its failure
 */
record TestedScenario(ScenarioResult result, Duration took, Optional<String> repeat) {
  String status() {
    return result.passed() ? "passed" : result.failure().isPresent() ? "failed" : "error";
  }

  /** Why it did not pass, in several lines. Empty if it did. */
  String details() {
    return result
        .failure()
        .map(failure -> failure.describe() + "\nrepeat:   " + repeat.orElseThrow())
        .or(result::error)
        .orElse("");
  }

  Optional<String> history() {
    return result.failure().map(failure -> failure.cause().run().history());
  }
}
