package dev.orrery.testkit;

import dev.orrery.engine.simulation.VirtualSystem;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;

/** Shares the runs of a search among threads, each with an actor system of its own. */
record Search(RunOrigin origin, SimulationSetup setup, Consumer<SimulatedRun> firstDeviation) {
  /** A further thread must start an actor system and repeat the first run. */
  private static final int LEAST_RUNS_PER_THREAD = 50;

  Findings seeds(int runs) {
    return run(baseline -> runs, (repeated, share) -> repeated.seeds(runs, share));
  }

  Findings crashes() {
    return run(SimulatedRun::writes, RepeatedRuns::crashes);
  }

  private Findings run(
      ToIntFunction<SimulatedRun> size, BiConsumer<RepeatedRuns, IntPredicate> work) {
    SearchResults results = new SearchResults();
    RepeatedRuns own = new RepeatedRuns(origin, setup, results);
    own.judgeBaseline();
    int threads = threadsFor(size.applyAsInt(own.baseline()));
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int index = 1; index < threads; index++) {
      int thread = index;
      VirtualSystem system = setup.simulator.orElseThrow().system(thread);
      Consumer<RepeatedRuns> part =
          repeated -> work.accept(repeated, run -> run % threads == thread);
      others.add(
          CompletableFuture.runAsync(
              () -> results.attempt(0, () -> beside(system, results, part)),
              task -> new Thread(task, "orrery-search-" + thread).start()));
    }
    results.attempt(0, () -> work.accept(own, run -> run % threads == 0));
    others.forEach(CompletableFuture::join);
    return results.findings(own.baseline(), firstDeviation);
  }

  private int threadsFor(int runs) {
    return setup.hasStateOutside()
        ? 1
        : Math.max(1, Math.min(setup.threads, runs / LEAST_RUNS_PER_THREAD));
  }

  private void beside(VirtualSystem system, SearchResults results, Consumer<RepeatedRuns> part) {
    try (var scripts = new ScriptWorkflows(setup)) {
      part.accept(new RepeatedRuns(origin.on(system, scripts), setup, results));
    }
  }
}
