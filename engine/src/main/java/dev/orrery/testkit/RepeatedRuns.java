package dev.orrery.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs one simulation many times, and compares each run with the first. */
final class RepeatedRuns {
  /** Each is a copy of the store, so a long sweep runs its baseline again for each lot. */
  private static final int MOST_CHECKPOINTS = 100;

  private record Checkpoint(CrashPoint crash, RunState afterCrash) {}

  private final RunOrigin origin;
  private final SimulationSetup setup;
  private final SimulatedRun baseline;
  private final Consumer<SimulatedRun> firstDeviation;
  private final List<Findings.Deviation> deviations = new ArrayList<>();

  RepeatedRuns(RunOrigin origin, SimulationSetup setup, Consumer<SimulatedRun> firstDeviation) {
    this.origin = origin;
    this.setup = setup.with(copy -> copy.compared = true);
    this.firstDeviation = firstDeviation;
    this.baseline = origin.firstRun(this.setup);
    judge(baseline, Optional.empty(), (expected, actual) -> List.of());
  }

  /** Repeats a run that a search found to differ from the one with no fault. */
  static SimulatedRun repeat(
      RunOrigin origin, SimulationSetup setup, Consumer<SimulatedRun> found) {
    boolean swept = !setup.faults().isEmpty() && setup.hasOnlyCrashes();
    SimulationSetup plain =
        setup.withOnly(List.of()).with(copy -> copy.seed = swept ? setup.seed : 0);
    SimulatedRun run = origin.run(setup);
    new RepeatedRuns(origin, plain, found)
        .judge(
            run, Optional.empty(), swept ? RunComparison::inFinalState : RunComparison::inOutputs);
    return run;
  }

  Findings seeds(int runs) {
    for (int run = 1; run <= runs; run++) {
      SimulatedRun other = origin.run(setup.withRandomFaults(setup.seed + run));
      judge(other, Optional.empty(), RunComparison::inOutputs);
    }
    return new Findings(baseline, runs, deviations);
  }

  /** One seed gives one history, so each run is the baseline's own up to its crash. */
  Findings crashes() {
    int swept = 0;
    List<Checkpoint> lot;
    do {
      lot = checkpointsAfter(swept);
      for (Checkpoint each : lot) {
        judge(crashedAt(each), Optional.of(each.crash()), RunComparison::inFinalState);
      }
      swept += lot.size();
    } while (lot.size() == MOST_CHECKPOINTS);
    return new Findings(baseline, swept, deviations);
  }

  private List<Checkpoint> checkpointsAfter(int skipped) {
    List<Checkpoint> lot = new ArrayList<>();
    AtomicInteger passed = new AtomicInteger();
    var unused =
        origin.run(
            setup,
            (crash, afterCrash) -> {
              if (passed.incrementAndGet() > skipped && lot.size() < MOST_CHECKPOINTS) {
                lot.add(new Checkpoint(crash, afterCrash.get()));
              }
            });
    return lot;
  }

  private SimulatedRun crashedAt(Checkpoint checkpoint) {
    if (setup.hasStateOutside()) {
      return origin.run(setup.withFault(checkpoint.crash()));
    }
    checkpoint.afterCrash().faults.note(checkpoint.crash());
    checkpoint.afterCrash().plain = false;
    return origin.finish(checkpoint.afterCrash(), setup, EngineRun.CrashPoints.IGNORED);
  }

  private void judge(
      SimulatedRun run,
      Optional<CrashPoint> crash,
      BiFunction<SimulatedRun, SimulatedRun, List<String>> differences) {
    Function<SimulatedRun, List<String>> problemsOf =
        each ->
            Stream.concat(each.violations().stream(), differences.apply(baseline, each).stream())
                .toList();
    List<Check<SimulatedRun>> checks = new ArrayList<>(setup.endConditions);
    if (setup.requiringSameResults) {
      checks.add(
          new Check<>("every run ends as the first did", each -> none(problemsOf.apply(each))));
    }
    new Shrinker(origin, setup, checks).requirePassed(run);
    List<String> problems = setup.requiringSameResults ? List.of() : problemsOf.apply(run);
    if (!problems.isEmpty()) {
      if (deviations.isEmpty()) {
        firstDeviation.accept(run);
      }
      deviations.add(deviation(run.seed(), crash, problems));
    }
  }

  private static Findings.Deviation deviation(
      long seed, Optional<CrashPoint> crash, List<String> problems) {
    if (crash.orElse(null) instanceof CrashPoint.AfterWrite after) {
      return new Findings.Deviation(seed, OptionalInt.of(after.number()), problems);
    }
    Stream<String> lines =
        Stream.concat(crash.map(InjectedFault::text).stream(), problems.stream());
    return new Findings.Deviation(seed, OptionalInt.empty(), lines.toList());
  }

  private static boolean none(List<String> problems) {
    if (!problems.isEmpty()) {
      throw new AssertionError(String.join("; ", problems));
    }
    return true;
  }
}
