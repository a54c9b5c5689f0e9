package dev.orrery.testkit.scenario;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.instance.state.DurationText;
import dev.orrery.testkit.SimulationFailure;
import java.util.Optional;

/**
 * A check that did not hold.
 *
 * @param step the place of the workflow in its scenario, from 1
 * @param cause with the seed, the moment and the fewest faults
 * @param repeat what a runner needs, besides the step, to fail in the same way
 */
public record ScenarioFailure(int step, String workflow, SimulationFailure cause, Repeat repeat) {
  /**
   * The options of a {@link ScenarioRunner} that repeat a failure.
   *
   * @param onlyFaults absent if the plain run fails, or if only the whole search finds it again
   */
  public record Repeat(long seed, Optional<String> onlyFaults, int runs, boolean crashSweep) {
    static Repeat ofPlainRun(long seed) {
      return new Repeat(seed, Optional.empty(), 0, false);
    }

    /** As calls on a runner. */
    String calls() {
      return ".seed(%dL)".formatted(seed)
          + onlyFaults
              .map(it -> ".onlyFaults(%s)".formatted(ValueJson.write(Value.of(it))))
              .orElse("")
          + (runs > 0 ? ".runs(" + runs + ")" : "")
          + (crashSweep ? ".crashSweep(true)" : "");
    }
  }

  /** For people, in several lines. */
  public String describe() {

    return """
        workflow: %s (step %d)
        check:    %s
        problem:  %s
        seed:     %d
        moment:   after write %d, at %ss
        faults:   %s%s"""
        .formatted(
            workflow,
            step,
            cause.check(),
            cause.problem(),
            cause.seed(),
            cause.write(),
            DurationText.of(cause.elapsed()),
            cause.onlyFaults(),
            cause.faultsAtFirst() > cause.faults().size()
                ? " (shrunk from " + cause.faultsAtFirst() + ")"
                : "");
  }
}
