package dev.orrery.testkit;

import dev.orrery.engine.instance.state.DurationText;
import java.time.Duration;
import java.util.List;

/**
 * A check of a {@link Simulation} has failed. This describes the run with the fewest faults in
 * which it still fails.
 */
public final class SimulationFailure extends AssertionError {
  private static final long serialVersionUID = 1;
  private static final int MOST_LINES = 200;

  private final transient SimulatedRun run;
  private final transient Check.Failure failure;
  private final int faultsAtFirst;

  SimulationFailure(SimulatedRun run, Check.Failure failure, int faultsAtFirst) {
    super(messageOf(run, failure, faultsAtFirst), failure.cause().orElse(null));
    this.run = run;
    this.failure = failure;
    this.faultsAtFirst = faultsAtFirst;
  }

  private static String messageOf(SimulatedRun run, Check.Failure failure, int faultsAtFirst) {
    String history = run.history();
    boolean shown =
        failure.problem().contains(history.strip()) || history.lines().count() > MOST_LINES;
    return String.join("\n", linesOf(run, failure, faultsAtFirst))
        + "\n  repeat: "
        + run.lineToRepeat()
        + (shown ? "" : "\nThe history:\n" + history);
  }

  private static List<String> linesOf(SimulatedRun run, Check.Failure failure, int faultsAtFirst) {
    int faults = run.injected().size();
    return List.of(
        "'%s' failed: %s".formatted(failure.check(), failure.problem()),
        "  seed:   " + run.seed(),
        "  moment: after write %d, %s s into the %s"
            .formatted(
                failure.write(), DurationText.of(failure.elapsed()), run.execution().workflowId()),
        "  faults: "
            + FaultParser.write(run.injected())
            + (faults < faultsAtFirst ? " (shrunk from %d)".formatted(faultsAtFirst) : ""));
  }

  /** The check, the seed, the moment and the faults, as lines for people. */
  public List<String> summary() {
    return linesOf(run, failure, faultsAtFirst);
  }

  /** The name of the check. */
  public String check() {
    return failure.check();
  }

  public String problem() {
    return failure.problem();
  }

  public long seed() {
    return run.seed();
  }

  /** The faults that are left, crashes among them, in the order in which they happened. */
  public List<String> faults() {
    return run.faults();
  }

  /** The same, as {@link Simulation#onlyFaults} takes them. With the seed, they repeat the run. */
  public String onlyFaults() {
    return FaultParser.write(run.injected());
  }

  /** The calls that make the same simulation give that run again. */
  public String lineToRepeat() {
    return run.lineToRepeat();
  }

  /** How many faults the run had in which the check first failed. */
  public int faultsAtFirst() {
    return faultsAtFirst;
  }

  /** How many journal writes the run had made when the check failed. */
  public int write() {
    return failure.write();
  }

  /** The virtual time that had passed by then. */
  public Duration elapsed() {
    return failure.elapsed();
  }

  /** The whole run, which went on to its end. */
  public SimulatedRun run() {
    return run;
  }
}
