package dev.orrery.testkit;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * What the threads of one search find. Runs are numbered in the order in which one thread would
 * make them, so the result is the same for any number of threads.
 */
final class SearchResults {
  private final SortedMap<Integer, Findings.Deviation> deviations = new TreeMap<>();
  private Optional<SimulatedRun> firstDeviant = Optional.empty();
  private Runnable rethrow = () -> {};
  private int firstFailed = Integer.MAX_VALUE;
  private int runs;

  /** No run after one that has failed needs to be made. */
  synchronized boolean wants(int run) {
    return run < firstFailed;
  }

  synchronized void made(int run) {
    runs = Math.max(runs, run);
  }

  synchronized void deviated(int number, Findings.Deviation deviation, SimulatedRun run) {
    deviations.put(number, deviation);
    if (deviations.firstKey() == number) {
      firstDeviant = Optional.of(run);
    }
  }

  /** Makes a run, and keeps what it throws if no earlier run has thrown. */
  void attempt(int run, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      failed(
          run,
          () -> {
            throw e;
          });
    }
  }

  synchronized void failed(int run, Runnable thrower) {
    if (wants(run)) {
      firstFailed = run;
      rethrow = thrower;
    }
  }

  /** Throws what the first run that failed threw. */
  synchronized Findings findings(SimulatedRun baseline, Consumer<SimulatedRun> firstDeviation) {
    rethrow.run();
    firstDeviant.ifPresent(firstDeviation);
    return new Findings(baseline, runs, List.copyOf(deviations.values()));
  }
}
