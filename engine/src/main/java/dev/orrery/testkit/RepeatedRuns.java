package dev.orrery.testkit;

import dev.orrery.testkit.SimulationSetup.WorkflowRun;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Runs one simulation many times, and compares each run with the first. */
final class RepeatedRuns {
  private final EngineRun.Start start;
  private final SimulationSetup setup;
  private final WorkflowRun call;
  private final SimulatedRun baseline;
  private final List<Findings.Deviation> deviations = new ArrayList<>();

  RepeatedRuns(EngineRun.Start start, SimulationSetup setup, WorkflowRun call) {
    this.start = start;
    this.setup = setup.with(copy -> copy.compared = true);
    this.call = call;
    this.baseline = start.firstRun(this.setup, call);
    note(baseline, OptionalInt.empty(), List.of());
  }

  Findings seeds(int runs) {
    SimulationSetup faulty = setup.with(copy -> copy.randomFaults = true);
    for (int run = 1; run <= runs; run++) {
      long seed = setup.seed + run;
      SimulatedRun other = start.run(faulty.with(copy -> copy.seed = seed), call);
      note(other, OptionalInt.empty(), RunComparison.inOutputs(baseline, other));
    }
    return new Findings(baseline, runs, deviations);
  }

  /** One seed gives one history, so the run is the baseline's own up to each crash. */
  Findings crashes() {
    for (int write = 1; write <= baseline.writes(); write++) {
      CrashPoint crash = new CrashPoint.AfterWrite(write);
      SimulatedRun other = start.run(setup.with(copy -> copy.crashes.add(crash)), call);
      note(other, OptionalInt.of(write), RunComparison.inFinalState(baseline, other));
    }
    return new Findings(baseline, baseline.writes(), deviations);
  }

  private void note(SimulatedRun run, OptionalInt write, List<String> differences) {
    List<String> problems = Stream.concat(run.violations().stream(), differences.stream()).toList();
    if (!problems.isEmpty()) {
      deviations.add(new Findings.Deviation(run.seed(), write, problems));
    }
  }
}
