package dev.orrery.rest.simulation;

import dev.orrery.api.Arguments;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Timeline;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.AuditViews;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.SharedViews;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.HistoryUse;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.SimulationFailure;
import dev.orrery.testkit.Simulator;
import dev.orrery.testkit.UnorderedRead;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a simulation showed.
 *
 * @param failure a check that failed, or else the first run that deviated, with its fewest faults
 */
public record SimulationResult(
    SimulatedRun run,
    Optional<Findings> seeds,
    Optional<Findings> sweep,
    Optional<SimulationFailure> failure) {
  /** Runs the workflow once, and then as often as the searches need. */
  public static SimulationResult of(
      Simulation simulation,
      String workflow,
      Arguments parameters,
      Optional<Integer> runs,
      boolean crashSweep) {
    try (Simulator simulator = new Simulator()) {
      Simulation shared = simulation.using(simulator);
      SimulationResult result = search(shared, workflow, parameters, runs, crashSweep);
      if (result.failure.isPresent() || !result.deviates()) {
        return result;
      }
      // The second search stops at the first deviation, and shrinks it.
      Optional<SimulationFailure> shrunk =
          search(
                  shared.requiringSameResults(),
                  workflow,
                  parameters,
                  runs.filter(any -> deviates(result.seeds)),
                  crashSweep)
              .failure;
      return new SimulationResult(result.run, result.seeds, result.sweep, shrunk);
    }
  }

  private static SimulationResult search(
      Simulation simulation,
      String workflow,
      Arguments parameters,
      Optional<Integer> runs,
      boolean crashSweep) {
    try {
      Optional<Findings> seeds = runs.map(count -> simulation.explore(workflow, parameters, count));
      Optional<Findings> sweep =
          crashSweep ? Optional.of(simulation.sweep(workflow, parameters)) : Optional.empty();
      SimulatedRun run =
          seeds
              .or(() -> sweep)
              .map(Findings::baseline)
              .orElseGet(() -> simulation.execute(workflow, parameters));
      return new SimulationResult(run, seeds, sweep, Optional.empty());
    } catch (SimulationFailure e) {
      return new SimulationResult(e.run(), Optional.empty(), Optional.empty(), Optional.of(e));
    }
  }

  /** Whether a search found a run that differs from the first. */
  public boolean deviates() {
    return deviates(seeds) || deviates(sweep);
  }

  private static boolean deviates(Optional<Findings> found) {
    return found.filter(it -> !it.deviations().isEmpty()).isPresent();
  }

  public Value.Dict json() {
    Timeline timeline = run.timeline();
    return new JsonBuilder()
        .text("workflow_id", run.execution().workflowId())
        .text("status", run.execution().status().label())
        .text("error", run.execution().error())
        .number("seed", run.seed())
        .value("duration", seconds(run.duration()))
        .number("crashes", run.crashes())
        .list("attempts", timeline.attempts(), this::json)
        .list("critical_path", timeline.criticalPath(), this::json)
        .value("outputs", run.outputs().values())
        .list("node_instances", run.instances(), SharedViews.instance()::of)
        .list("unordered_reads", run.unorderedReads(), SimulationResult::json)
        .value("from_history", run.historyUse().map(SimulationResult::json))
        .value("runs", seeds.map(SimulationResult::json))
        .value("crash_sweep", sweep.map(SimulationResult::json))
        .value("failure", failure.map(SimulationResult::json))
        .build();
  }

  public static Value json(SimulationFailure failure) {
    return new JsonBuilder()
        .text("check", failure.check())
        .text("problem", failure.problem())
        .number("seed", failure.seed())
        .number("after_write", failure.write())
        .value("time", seconds(failure.elapsed()))
        .list("faults", failure.faults(), Value::of)
        .build();
  }

  private Value json(Attempt attempt) {
    return AuditViews.attempt(attempt)
        .value("start", seconds(sinceStart(attempt.startedAt())))
        .value("end", attempt.endedAt().map(end -> seconds(sinceStart(end))))
        .build();
  }

  private static Value json(HistoryUse use) {
    return new JsonBuilder()
        .list(
            "bad_verdicts",
            use.badVerdicts().stream().distinct().toList(),
            each -> Value.of(each.toString()))
        .number("timed_by_history", use.timedByHistory())
        .number("timed_by_script", use.timedByScript())
        .number("timed_as_usual", use.timedAsUsual())
        .build();
  }

  private static Value json(UnorderedRead read) {
    return new JsonBuilder()
        .text("place", read.place())
        .text("reader", read.readerNodeId())
        .text("reads", read.readNodeId())
        .build();
  }

  private static Value json(Findings found) {
    return new JsonBuilder()
        .number("count", found.runs())
        .list("deviations", found.deviations(), SimulationResult::json)
        .build();
  }

  private static Value json(Findings.Deviation deviation) {
    OptionalInt write = deviation.crashedAfterWrite();
    return new JsonBuilder()
        .number("seed", deviation.seed())
        .value("after_write", write.isPresent() ? Value.of(write.getAsInt()) : Value.none())
        .list("problems", deviation.problems(), Value::of)
        .build();
  }

  public Duration sinceStart(Instant time) {
    return Duration.between(run.execution().createdAt(), time);
  }

  private static Value seconds(Duration duration) {
    return Value.of(duration.toMillis() / 1000.0);
  }
}
