package dev.orrery.testkit.scenario;

import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.SimulationFailure;
import dev.orrery.testkit.scenario.ScenarioFailure.Repeat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** Checks one workflow's expectations, up to the first failure. */
final class StepCheck {
  private final int number;
  private final ScenarioStep step;
  private final Simulation plain;
  private final Simulation faulty;
  private int runs;

  StepCheck(int number, ScenarioStep step, Simulation simulation) {
    this.number = number;
    this.step = step;
    this.plain = ExpectationReader.apply(step.expectations(), simulation);
    List<Expectation> always =
        step.expectations().stream().filter(each -> !each.isOnlyForPlainRun()).toList();
    this.faulty = ExpectationReader.apply(always, simulation).requiringSameResults();
  }

  /** How many have passed, in searches that ended. */
  int runs() {
    return runs;
  }

  /** The plain run, then the seeds, then the sweep. */
  Optional<ScenarioFailure> search(SearchEffort effort) {
    long seed = effort.seed().orElse(0L);
    int seeds = effort.runs().orElse(0);
    Simulation seeded = faulty.seed(seed);
    Optional<ScenarioFailure> failure =
        counting(() -> execute(plain.seed(seed)), e -> Repeat.ofPlainRun(seed));
    if (failure.isEmpty() && seeds > 0) {
      failure =
          counting(
              () -> seeded.explore(step.workflow(), step.parameters(), seeds).runs(),
              e -> alone(e).orElse(new Repeat(seed, Optional.empty(), seeds, false)));
    }
    if (failure.isEmpty() && effort.crashSweep().orElse(false)) {
      failure =
          counting(
              () -> seeded.sweep(step.workflow(), step.parameters()).runs(),
              e -> alone(e).orElse(new Repeat(seed, Optional.empty(), 0, true)));
    }
    return failure;
  }

  Optional<ScenarioFailure> once(SearchEffort effort, String faults) {
    long seed = effort.seed().orElse(0L);
    return counting(
        () -> executeWithAll(faulty.seed(seed).onlyFaults(faults)),
        e -> new Repeat(seed, Optional.of(faults), 0, false));
  }

  /** A line that has gone stale must not pass for proof of a fix. */
  private int executeWithAll(Simulation simulation) {
    List<String> missed = simulation.execute(step.workflow(), step.parameters()).missedFaults();
    if (!missed.isEmpty()) {
      throw step.field()
          .wrong(
              "never meets the fault '%s', so this run proves nothing; search again"
                  .formatted(missed.get(0)));
    }
    return 1;
  }

  /** Empty if that one run does not fail by itself, as when it only differs from another seed's. */
  private Optional<Repeat> alone(SimulationFailure found) {
    try {
      var unused = execute(faulty.seed(found.seed()).onlyFaults(found.onlyFaults()));
      return Optional.empty();
    } catch (SimulationFailure again) {
      return Optional.of(new Repeat(found.seed(), Optional.of(found.onlyFaults()), 0, false))
          .filter(any -> again.check().equals(found.check()));
    }
  }

  private int execute(Simulation simulation) {
    var unused = simulation.execute(step.workflow(), step.parameters());
    return 1;
  }

  private Optional<ScenarioFailure> counting(
      IntSupplier work, Function<SimulationFailure, Repeat> repeat) {
    try {
      runs += work.getAsInt();
      return Optional.empty();
    } catch (SimulationFailure e) {
      return Optional.of(new ScenarioFailure(number, step.workflow(), e, repeat.apply(e)));
    }
  }
}
