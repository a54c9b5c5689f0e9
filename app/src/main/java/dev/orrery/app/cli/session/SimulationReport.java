package dev.orrery.app.cli.session;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Timeline;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.app.terminal.Terminal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.simulation.SimulationResult;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.HistoryUse;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.SimulationFailure;
import dev.orrery.testkit.UnorderedRead;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a simulation showed, for people or as JSON. */
public final class SimulationReport {
  private static final int MOST_SHOWN = 20;

  private final SimulationResult result;
  private final SimulatedRun run;
  private final Optional<Findings> seeds;
  private final Optional<Findings> sweep;

  public SimulationReport(SimulationResult result) {
    this.result = result;
    run = result.run();
    seeds = result.seeds();
    sweep = result.sweep();
  }

  /** Prints it, and ends the command with a failure if the run or a search did not go well. */
  public void show(CliSession session) {
    Timeline timeline = run.timeline();
    List<UnorderedRead> unordered = run.unorderedReads();
    if (session.results().json()) {
      session.terminal().json(result.json());
    } else {
      print(session, timeline);
    }
    Stream.concat(run.warnings().stream(), unordered.stream())
        .forEach(each -> session.terminal().note("warning: " + each));
    run.outputs()
        .errors()
        .forEach(
            (name, why) ->
                session.terminal().note("warning: the output '" + name + "' has no value: " + why));
    if (result.deviates()) {
      throw CommandFailure.because("not every run of the simulation ended the same");
    }
    if (result.failure().isPresent()) {
      throw CommandFailure.because("the check '" + result.failure().get().check() + "' failed");
    }
    if (run.execution().error().isPresent()) {
      throw CommandFailure.because(
          "the simulated "
              + run.execution().workflowId()
              + " failed: "
              + run.execution().error().get());
    }
  }

  private void print(CliSession session, Timeline timeline) {
    Terminal terminal = session.terminal();
    Set<Attempt> critical = Set.copyOf(timeline.criticalPath());
    if (!timeline.attempts().isEmpty()) {
      Function<Attempt, Value.Dict> row = each -> row(each, critical.contains(each));
      session
          .results()
          .table(timeline.attempts(), row, "start", "takes", "critical", "operation", "outcome");
      terminal.result("");
    }
    ExecutionInfo execution = run.execution();
    terminal.result(
        "%s %s after %s of virtual time: %s, %d on the critical path%s (seed %d)"
            .formatted(
                PrintableText.line(execution.workflowId()),
                execution.error().isPresent() ? "failed" : "succeeded",
                span(run.duration()),
                count(timeline.attempts().size(), "attempt", "attempts"),
                critical.size(),
                run.crashes() == 0 ? "" : ", " + count(run.crashes(), "crash", "crashes"),
                run.seed()));
    run.historyUse().ifPresent(use -> print(terminal, use));
    if (run.outputs().values().truthy()) {
      session.results().object(Value.Dict.EMPTY.with("outputs", run.outputs().values()));
    }
    if (seeds.isPresent()) {
      String tried = "more seeds with random faults";
      print(
          terminal, seeds.get(), tried, "the same status and outputs", "--seed N --random-faults");
    }
    if (sweep.isPresent()) {
      boolean more = sweep.get().runs() > sweep.get().baseline().writes();
      String tried =
          "crashes, one after each journal write" + (more ? " and one during each attempt" : "");
      print(
          terminal,
          sweep.get(),
          tried,
          "the same final state",
          "--only-faults 'crash after write N'");
    }
    result.failure().ifPresent(failure -> print(terminal, failure));
  }

  private static void print(Terminal terminal, HistoryUse use) {
    List<String> sources =
        Stream.of(
                use.timedByHistory() + " from the deployment's history",
                use.timedByScript() + " from the scenario",
                use.timedAsUsual() + " assumed")
            .filter(each -> !each.startsWith("0 "))
            .toList();
    if (!sources.isEmpty()) {
      terminal.result("durations: " + String.join(", ", sources));
    }
    List<String> bad = use.badVerdicts().stream().distinct().map(Object::toString).toList();
    if (!bad.isEmpty()) {
      terminal.result(
          PrintableText.line(
              "unhealthy or drifted, as at the last check: "
                  + String.join(", ", bad.subList(0, Math.min(bad.size(), MOST_SHOWN)))
                  + (bad.size() > MOST_SHOWN
                      ? ", and " + (bad.size() - MOST_SHOWN) + " more"
                      : "")));
    }
  }

  private static void print(Terminal terminal, SimulationFailure failure) {
    terminal.result("");
    failure.summary().forEach(line -> terminal.result(PrintableText.line(line)));
    terminal.result(
        PrintableText.line(
            "  repeat: --seed %d --only-faults '%s'"
                .formatted(failure.seed(), failure.onlyFaults().replace("'", "'\\''"))));
  }

  private static void print(
      Terminal terminal, Findings found, String tried, String expected, String repeat) {
    List<Findings.Deviation> deviations = found.deviations();
    if (deviations.isEmpty()) {
      terminal.result("%d %s: each gave %s".formatted(found.runs(), tried, expected));
      return;
    }
    terminal.result(
        "%d %s: %d did not give %s".formatted(found.runs(), tried, deviations.size(), expected));
    deviations.stream()
        .limit(MOST_SHOWN)
        .forEach(each -> terminal.result("  " + PrintableText.line(each.toString())));
    terminal.result(
        "  %sRepeat one with %s."
            .formatted(deviations.size() > MOST_SHOWN ? "--json lists the others. " : "", repeat));
  }

  private Value.Dict row(Attempt attempt, boolean critical) {
    return new JsonBuilder()
        .text("start", span(result.sinceStart(attempt.startedAt())))
        .text(
            "takes", attempt.endedAt().map(end -> span(Duration.between(attempt.startedAt(), end))))
        .text("critical", critical ? "*" : "")
        .text("operation", attempt.operation().toString())
        .text(
            "outcome",
            attempt.ending().label() + attempt.message().map(why -> ": " + why).orElse(""))
        .build();
  }

  /** As in {@code 1h 2m 3.5s}. */
  private static String span(Duration duration) {
    return duration
        .toString()
        .substring(2)
        .replaceAll("([HM])(?=.)", "$1 ")
        .toLowerCase(Locale.ROOT);
  }

  private static String count(int number, String one, String many) {
    return number + " " + (number == 1 ? one : many);
  }
}
