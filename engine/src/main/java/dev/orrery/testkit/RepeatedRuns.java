package dev.orrery.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** On one thread, runs one simulation many times, and compares each run with the first. */
final class RepeatedRuns {
  /** Each is a copy of the store, so a long sweep runs its baseline again for each lot. */
  private static final int MOST_CHECKPOINTS = 100;

  private record Checkpoint(int number, CrashPoint crash, RunState afterCrash) {}

  private final RunOrigin origin;
  private final SimulationSetup setup;
  private final SimulatedRun baseline;
  private final SearchResults results;

  RepeatedRuns(RunOrigin origin, SimulationSetup setup, SearchResults results) {
    this.origin = origin;
    this.setup = setup;
    this.results = results;
    this.baseline = origin.firstRun(setup);
  }

  SimulatedRun baseline() {
    return baseline;
  }

  void judgeBaseline() {
    judge(0, baseline, Optional.empty(), (expected, actual) -> List.of());
  }

  /** Repeats a run that a search found to differ from the plain one. */
  static SimulatedRun repeat(RunOrigin origin, SimulationSetup setup) {
    boolean swept = setup.hasOnlyCrashes() && !setup.declaredFaults.containsAll(setup.faults());
    SimulationSetup plain =
        setup.with(
            copy -> {
              copy.onlyFaults = Optional.empty();
              copy.randomFaults = false;
              copy.seed = swept ? setup.seed : 0;
            });
    SimulatedRun run = origin.run(setup);
    new RepeatedRuns(origin, plain, new SearchResults())
        .judge(
            1,
            run,
            Optional.empty(),
            swept ? RunComparison::inFinalState : RunComparison::inOutputs);
    return run;
  }

  void seeds(int runs, IntPredicate share) {
    for (int run = 1; run <= runs && results.wants(run); run++) {
      int number = run;
      if (share.test(number)) {
        results.attempt(
            number,
            () -> {
              SimulatedRun other = origin.run(setup.withRandomFaults(setup.seed + number));
              judge(number, other, Optional.empty(), RunComparison::inOutputs);
            });
      }
    }
  }

  /** One seed gives one history, so each run is the baseline's own up to its crash. */
  void crashes(IntPredicate share) {
    List<Checkpoint> lot = checkpointsAfter(0, share);
    while (!lot.isEmpty()) {
      for (Checkpoint each : lot) {
        int number = each.number();
        if (!results.wants(number)) {
          return;
        }
        results.attempt(
            number,
            () ->
                judge(
                    number,
                    crashedAt(each),
                    Optional.of(each.crash()),
                    RunComparison::inFinalState));
      }
      lot =
          lot.size() < MOST_CHECKPOINTS
              ? List.of()
              : checkpointsAfter(lot.get(lot.size() - 1).number(), share);
    }
  }

  private List<Checkpoint> checkpointsAfter(int skipped, IntPredicate share) {
    List<Checkpoint> lot = new ArrayList<>();
    AtomicInteger passed = new AtomicInteger();
    var unused =
        origin.run(
            setup,
            (crash, afterCrash) -> {
              int number = passed.incrementAndGet();
              if (number > skipped && share.test(number) && lot.size() < MOST_CHECKPOINTS) {
                lot.add(new Checkpoint(number, crash, afterCrash.get()));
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
      int number,
      SimulatedRun run,
      Optional<CrashPoint> crash,
      BiFunction<SimulatedRun, SimulatedRun, List<String>> differences) {
    Function<SimulatedRun, List<String>> problemsOf =
        each ->
            Stream.concat(each.violations().stream(), compare(each, differences).stream()).toList();
    List<Check<SimulatedRun>> checks = new ArrayList<>(setup.endConditions);
    if (setup.requiringSameResults) {
      checks.add(
          new Check<>("every run ends as the first did", each -> none(problemsOf.apply(each))));
    }
    new Shrinker(origin, setup, checks).requirePassed(run);
    List<String> problems = setup.requiringSameResults ? List.of() : problemsOf.apply(run);
    if (!problems.isEmpty()) {
      results.deviated(number, deviation(run.seed(), crash, problems), run);
    }
    results.made(number);
  }

  /** Faults move the end of a failure's grace, and with it how far the other branches get. */
  private List<String> compare(
      SimulatedRun run, BiFunction<SimulatedRun, SimulatedRun, List<String>> differences) {
    Duration grace = setup.givenSettings().failureGrace();
    return baseline.outlastedAFailureBy(grace) || run.outlastedAFailureBy(grace)
        ? RunComparison.inStatus(baseline, run)
        : differences.apply(baseline, run);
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
