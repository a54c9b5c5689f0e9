package dev.orrery.app.cli.simulation;

import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.testkit.Coverage;
import dev.orrery.testkit.SimulationFailure;
import dev.orrery.testkit.scenario.ScenarioFailure;
import dev.orrery.testkit.scenario.ScenarioResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What {@code test} prints, for people or as JSON. */
record TestReport(CliSession session, boolean withHistory) {
  private static final int MOST_SHOWN = 50;

  /** Tells people of one scenario, as soon as it has run. */
  void show(TestedScenario tested) {
    if (session.results().json()) {
      return;
    }
    ScenarioResult result = tested.result();
    String file = PrintableText.line(result.file().toString());
    if (result.passed()) {
      print(
          "passed  %s (%d %s)".formatted(file, result.runs(), result.runs() == 1 ? "run" : "runs"));
    } else {
      print("%-7s %s".formatted(tested.status().toUpperCase(Locale.ROOT), file));
      printIndented(tested.details());
    }
    result.warnings().forEach(warning -> printIndented("warning: " + warning));
    if (withHistory) {
      tested.history().ifPresent(this::printIndented);
    }
    var unused = session.terminal().flush();
  }

  void finish(List<TestedScenario> all, List<Path> others) {
    Map<Path, Coverage> coverage =
        ScenarioResult.coverageOf(all.stream().map(TestedScenario::result).toList());
    if (session.results().json()) {
      session.terminal().json(json(all, coverage, others));
      return;
    }
    coverage.forEach(this::print);
    print("");
    printList("not taken for scenarios", others.stream().map(Path::toString).toList());
    long errors = count(all, "error");
    print(
        "%d passed, %d failed%s"
            .formatted(
                count(all, "passed"),
                count(all, "failed"),
                errors == 0 ? "" : ", " + errors + " could not run"));
  }

  private void print(Path blueprint, Coverage coverage) {
    int all = coverage.operations().size();
    int ran = all - coverage.neverRun().size();
    print(
        "\n%s: %d of %d operations ran, and %d failed in some scenario"
            .formatted(
                PrintableText.line(blueprint.toString()),
                ran,
                all,
                ran - coverage.neverFailed().size()));
    printList("  never ran", coverage.neverRun());
    printList("  never failed", coverage.neverFailed());
    printList("  failure paths never taken", coverage.failurePathsNeverTaken());
  }

  private void printList(String heading, List<String> items) {
    if (!items.isEmpty()) {
      String shown = items.stream().limit(MOST_SHOWN).collect(Collectors.joining(", "));
      String more =
          items.size() > MOST_SHOWN ? ", ... (--json lists all " + items.size() + ")" : "";
      print(heading + ": " + PrintableText.line(shown) + more);
    }
  }

  private void printIndented(String text) {
    print(text.indent(8).stripTrailing());
  }

  private void print(String text) {
    session.terminal().result(text);
  }

  private static long count(List<TestedScenario> all, String status) {
    return all.stream().filter(each -> each.status().equals(status)).count();
  }

  private Value json(List<TestedScenario> all, Map<Path, Coverage> coverage, List<Path> others) {
    return new JsonBuilder()
        .number("passed", count(all, "passed"))
        .number("failed", count(all, "failed"))
        .number("errors", count(all, "error"))
        .list("scenarios", all, this::json)
        .list(
            "coverage",
            List.copyOf(coverage.entrySet()),
            each -> json(each.getKey(), each.getValue()))
        .list("other_files", others, file -> Value.of(file.toString()))
        .build();
  }

  private Value json(TestedScenario tested) {
    ScenarioResult result = tested.result();
    return new JsonBuilder()
        .text("file", result.file().toString())
        .text("blueprint", result.blueprint().map(Path::toString))
        .text("status", tested.status())
        .number("runs", result.runs())
        .text("error", result.error())
        .value("failure", result.failure().map(failure -> json(failure, tested)))
        .list("warnings", result.warnings(), Value::of)
        .build();
  }

  private Value json(ScenarioFailure failure, TestedScenario tested) {
    SimulationFailure cause = failure.cause();
    return new JsonBuilder()
        .number("step", failure.step())
        .text("workflow_id", failure.workflow())
        .text("check", cause.check())
        .text("problem", cause.problem())
        .number("seed", cause.seed())
        .number("after_write", cause.write())
        .value("time", Value.of(cause.elapsed().toMillis() / 1000.0))
        .list("faults", cause.faults(), Value::of)
        .text("repeat", tested.repeat())
        .text("history", withHistory ? tested.history() : Optional.empty())
        .build();
  }

  private static Value json(Path blueprint, Coverage coverage) {
    return new JsonBuilder()
        .text("blueprint", blueprint.toString())
        .list("operations", coverage.operations(), Value::of)
        .list("never_run", coverage.neverRun(), Value::of)
        .list("never_failed", coverage.neverFailed(), Value::of)
        .list("failure_paths_never_taken", coverage.failurePathsNeverTaken(), Value::of)
        .build();
  }
}
