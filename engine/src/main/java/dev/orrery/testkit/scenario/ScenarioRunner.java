package dev.orrery.testkit.scenario;

import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Runs scenario files as tests, as {@code orrery test} does. A runner is immutable.
 *
 * <pre>{@code
 * ScenarioRunner runner = new ScenarioRunner().with(it -> it.workflow(new Rollout()));
 * runner.run(Path.of("scenarios/rollout.yaml")).assertPassed();
 * }</pre>
 */
public final class ScenarioRunner {
  /**
   * All that was said to a runner.
   *
   * @param effort overrides the files'
   */
  record Options(
      Function<Simulation, Simulation> preparation,
      Optional<Simulator> simulator,
      SearchEffort effort,
      Optional<Integer> onlyStep,
      Optional<String> onlyFaults) {}

  private final Options options;

  /** One that does what each file says. */
  public ScenarioRunner() {
    this(
        new Options(
            it -> it, Optional.empty(), SearchEffort.UNSAID, Optional.empty(), Optional.empty()));
  }

  private ScenarioRunner(Options options) {
    this.options = options;
  }

  /**
   * Changes each scenario's simulation, before the file has its say: to add workflows, plugins,
   * settings or invariants.
   */
  public ScenarioRunner with(UnaryOperator<Simulation> change) {
    return new ScenarioRunner(
        new Options(
            options.preparation.andThen(change),
            options.simulator,
            options.effort,
            options.onlyStep,
            options.onlyFaults));
  }

  /** Runs on this simulator, which the caller closes. */
  public ScenarioRunner using(Simulator simulator) {
    return new ScenarioRunner(
        new Options(
            options.preparation,
            Optional.of(simulator),
            options.effort,
            options.onlyStep,
            options.onlyFaults));
  }

  /** In place of each file's {@code seed}. */
  public ScenarioRunner seed(long seed) {
    return trying(new SearchEffort(Optional.of(seed), Optional.empty(), Optional.empty()));
  }

  /** In place of each file's {@code runs}. */
  public ScenarioRunner runs(int runs) {
    if (runs < 0) {
      throw new IllegalArgumentException("the number of runs cannot be negative");
    }
    return trying(new SearchEffort(Optional.empty(), Optional.of(runs), Optional.empty()));
  }

  /** In place of each file's {@code crash_sweep}. */
  public ScenarioRunner crashSweep(boolean sweep) {
    return trying(new SearchEffort(Optional.empty(), Optional.empty(), Optional.of(sweep)));
  }

  private ScenarioRunner trying(SearchEffort effort) {
    return new ScenarioRunner(
        new Options(
            options.preparation,
            options.simulator,
            effort.or(options.effort),
            options.onlyStep,
            options.onlyFaults));
  }

  /** Checks only the workflow at this place, from 1. Those before it still run. */
  public ScenarioRunner onlyStep(int step) {
    return new ScenarioRunner(
        new Options(
            options.preparation,
            options.simulator,
            options.effort,
            Optional.of(step),
            options.onlyFaults));
  }

  /** In place of any search, runs once with {@linkplain Simulation#onlyFaults these faults}. */
  public ScenarioRunner onlyFaults(String faults) {
    return new ScenarioRunner(
        new Options(
            options.preparation,
            options.simulator,
            options.effort,
            options.onlyStep,
            Optional.of(faults)));
  }

  /** Runs one file. What is wrong with it is in the result, and is not thrown. */
  public ScenarioResult run(Path file) {
    return onSimulator(runner -> new ScenarioRun(file, runner.options).result());
  }

  /**
   * Runs {@linkplain ScenarioFiles every scenario} under a folder.
   *
   * @throws Refusal if there is none
   */
  public List<ScenarioResult> runAll(Path folder) {
    List<Path> files = ScenarioFiles.in(folder).scenarios();
    return onSimulator(runner -> files.stream().map(runner::run).toList());
  }

  private <T> T onSimulator(Function<ScenarioRunner, T> work) {
    if (options.simulator.isPresent()) {
      return work.apply(this);
    }
    try (Simulator own = new Simulator()) {
      return work.apply(using(own));
    }
  }
}
