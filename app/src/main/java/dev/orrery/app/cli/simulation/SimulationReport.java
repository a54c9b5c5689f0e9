package dev.orrery.app.cli.simulation;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.OperationRef;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Timeline;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.console.Console;
import dev.orrery.app.console.Printable;
import dev.orrery.app.view.Fields;
import dev.orrery.app.view.Views;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import dev.orrery.testkit.UnorderedRead;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** What a simulation showed, for people or as JSON. */
public record SimulationReport(
    SimulatedRun run, Optional<Findings> seeds, Optional<Findings> sweep) {
  private static final int MOST_SHOWN = 20;

  /** Runs the workflow once, and then as often as the searches need. */
  public static SimulationReport of(
      Simulation simulation,
      String workflow,
      Arguments parameters,
      Optional<Integer> runs,
      boolean crashSweep) {
    try (Simulator simulator = new Simulator()) {
      Simulation shared = simulation.using(simulator);
      Optional<Findings> seeds = runs.map(count -> shared.explore(workflow, parameters, count));
      Optional<Findings> sweep =
          crashSweep ? Optional.of(shared.sweep(workflow, parameters)) : Optional.empty();
      SimulatedRun run =
          seeds
              .or(() -> sweep)
              .map(Findings::baseline)
              .orElseGet(() -> shared.execute(workflow, parameters));
      return new SimulationReport(run, seeds, sweep);
    }
  }

  /** Prints it, and ends the command with a failure if the run or a search did not go well. */
  public void show(Session session) {
    Timeline timeline = run.timeline();
    List<UnorderedRead> unordered = run.unorderedReads();
    if (session.results().json()) {
      session.console().json(json(timeline, unordered));
    } else {
      print(session, timeline);
    }
    Stream.concat(run.warnings().stream(), unordered.stream())
        .forEach(each -> session.console().note("warning: " + each));
    run.outputs()
        .errors()
        .forEach(
            (name, why) ->
                session.console().note("warning: the output '" + name + "' has no value: " + why));
    if (Stream.concat(seeds.stream(), sweep.stream())
        .anyMatch(found -> !found.deviations().isEmpty())) {
      throw CommandFailure.because("not every run of the simulation ended the same");
    }
    if (run.execution().error().isPresent()) {
      throw CommandFailure.because(
          "the simulated "
              + run.execution().workflowId()
              + " failed: "
              + run.execution().error().get());
    }
  }

  private void print(Session session, Timeline timeline) {
    Console console = session.console();
    Set<Attempt> critical = Set.copyOf(timeline.criticalPath());
    if (!timeline.attempts().isEmpty()) {
      session
          .results()
          .table(
              timeline.attempts().stream().map(each -> row(each, critical.contains(each))).toList(),
              "start",
              "takes",
              "critical",
              "operation",
              "outcome");
      console.result("");
    }
    ExecutionInfo execution = run.execution();
    console.result(
        "%s %s after %s of virtual time: %s, %d on the critical path%s (seed %d)"
            .formatted(
                Printable.line(execution.workflowId()),
                execution.error().isPresent() ? "failed" : "succeeded",
                span(run.duration()),
                count(timeline.attempts().size(), "attempt", "attempts"),
                critical.size(),
                run.crashes() == 0 ? "" : ", " + count(run.crashes(), "crash", "crashes"),
                run.seed()));
    if (run.outputs().values().truthy()) {
      session.results().object(Value.Dict.EMPTY.with("outputs", run.outputs().values()));
    }
    seeds.ifPresent(
        found ->
            print(
                console,
                found,
                "more seeds with random faults",
                "the same status and outputs",
                "--seed N --random-faults"));
    sweep.ifPresent(
        found ->
            print(
                console,
                found,
                "crashes, one after each journal write",
                "the same final state",
                "'crashes: [{after_write: N}]' in the scenario"));
  }

  private static void print(
      Console console, Findings found, String tried, String expected, String repeat) {
    List<Findings.Deviation> deviations = found.deviations();
    if (deviations.isEmpty()) {
      console.result("%d %s: each gave %s".formatted(found.runs(), tried, expected));
      return;
    }
    console.result(
        "%d %s: %d did not give %s".formatted(found.runs(), tried, deviations.size(), expected));
    deviations.stream()
        .limit(MOST_SHOWN)
        .forEach(each -> console.result("  " + Printable.line(each.toString())));
    console.result(
        "  %sRepeat one with %s."
            .formatted(deviations.size() > MOST_SHOWN ? "--json lists the others. " : "", repeat));
  }

  private Value.Dict row(Attempt attempt, boolean critical) {
    return new Fields()
        .text("start", span(sinceStart(attempt.startedAt())))
        .text(
            "takes", attempt.endedAt().map(end -> span(Duration.between(attempt.startedAt(), end))))
        .text("critical", critical ? "*" : "")
        .text("operation", attempt.operation().toString())
        .text(
            "outcome",
            attempt.ending().label() + attempt.message().map(why -> ": " + why).orElse(""))
        .build();
  }

  private Value.Dict json(Timeline timeline, List<UnorderedRead> unordered) {
    return new Fields()
        .text("workflow_id", run.execution().workflowId())
        .text("status", run.execution().status().label())
        .text("error", run.execution().error())
        .value("seed", Value.of(run.seed()))
        .value("duration", seconds(run.duration()))
        .value("crashes", Value.of(run.crashes()))
        .list("attempts", timeline.attempts(), this::json)
        .list("critical_path", timeline.criticalPath(), this::json)
        .value("outputs", run.outputs().values())
        .list("node_instances", run.instances(), Views::of)
        .list("unordered_reads", unordered, SimulationReport::json)
        .value("runs", seeds.map(SimulationReport::json).orElse(Value.none()))
        .value("crash_sweep", sweep.map(SimulationReport::json).orElse(Value.none()))
        .build();
  }

  private Value json(Attempt attempt) {
    OperationRef operation = attempt.operation();
    return new Fields()
        .text("operation", operation.name())
        .text("node_instance_id", operation.instanceId())
        .text("target_id", operation.relationship().map(OperationRef.Across::targetId))
        .text("side", operation.relationship().map(across -> across.side().label()))
        .value("attempt", Value.of(attempt.number()))
        .value("start", seconds(sinceStart(attempt.startedAt())))
        .value("end", attempt.endedAt().map(end -> seconds(sinceStart(end))).orElse(Value.none()))
        .text("outcome", attempt.ending().label())
        .text("message", attempt.message())
        .build();
  }

  private static Value json(UnorderedRead read) {
    return new Fields()
        .text("place", read.place())
        .text("reader", read.readerNodeId())
        .text("reads", read.readNodeId())
        .build();
  }

  private static Value json(Findings found) {
    return new Fields()
        .value("count", Value.of(found.runs()))
        .list("deviations", found.deviations(), SimulationReport::json)
        .build();
  }

  private static Value json(Findings.Deviation deviation) {
    OptionalInt write = deviation.crashedAfterWrite();
    return new Fields()
        .value("seed", Value.of(deviation.seed()))
        .value("after_write", write.isPresent() ? Value.of(write.getAsInt()) : Value.none())
        .list("problems", deviation.problems(), Value::of)
        .build();
  }

  private Duration sinceStart(Instant time) {
    return Duration.between(run.execution().createdAt(), time);
  }

  private static Value seconds(Duration duration) {
    return Value.of(duration.toMillis() / 1000.0);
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
