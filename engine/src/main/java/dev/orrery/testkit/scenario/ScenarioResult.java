package dev.orrery.testkit.scenario;

import dev.orrery.testkit.Coverage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What running one scenario file showed.
 *
 * @param blueprint absent if the file could not be read that far
 * @param runs how many runs passed their checks, over all its workflows
 * @param error why it could not be run: a mistake in the file, or in its blueprint
 * @param coverage what its plain runs reached
 */
public record ScenarioResult(
    Path file,
    Optional<Path> blueprint,
    int runs,
    Optional<ScenarioFailure> failure,
    Optional<String> error,
    List<String> warnings,
    Coverage coverage) {
  public ScenarioResult {
    warnings = List.copyOf(warnings);
  }

  /** What the scenarios of each blueprint reached together. */
  public static Map<Path, Coverage> coverageOf(List<ScenarioResult> results) {
    Map<Path, Path> firstSpelling = new HashMap<>();
    Map<Path, Coverage> all = new LinkedHashMap<>();
    for (ScenarioResult result : results) {
      result
          .blueprint
          .filter(any -> !result.coverage.operations().isEmpty())
          .map(
              file -> firstSpelling.computeIfAbsent(file.toAbsolutePath().normalize(), any -> file))
          .ifPresent(file -> all.merge(file, result.coverage, Coverage::plus));
    }
    return all;
  }

  public boolean passed() {
    return failure.isEmpty() && error.isEmpty();
  }

  /** For any test framework: throws an {@link AssertionError} that says what went wrong. */
  public void assertPassed() {
    if (error.isPresent()) {
      throw new AssertionError(
          error.get() + warnings.stream().map("\nwarning: "::concat).collect(Collectors.joining()));
    }
    if (failure.isPresent()) {
      ScenarioFailure found = failure.get();
      throw new AssertionError(
          "%s\n%s\nrepeat:   runner.onlyStep(%d)%s"
              .formatted(file, found.describe(), found.step(), found.repeat().calls()),
          found.cause());
    }
  }
}
