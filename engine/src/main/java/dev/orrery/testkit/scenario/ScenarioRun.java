package dev.orrery.testkit.scenario;

import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.BundleException;
import dev.orrery.testkit.Coverage;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.SimulationFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs one scenario file, in two passes. The first runs the workflows as they are written. It shows
 * whether every name means something, and where each workflow begins. The second checks each
 * workflow from there, so that a seed which is given for one does not change those before it.
 */
final class ScenarioRun {
  /** The command line's, so that a file means the same to it and to a test in Java. */
  private static final int RETRIES = 5;

  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(1);

  /** A workflow with its scripts, at its starting point, and its run in the first pass. */
  private record Prepared(
      int number,
      ScenarioStep step,
      Simulation simulation,
      Optional<SimulatedRun> before,
      SimulatedRun run) {}

  private final Path file;
  private final ScenarioRunner.Options options;
  private final List<Prepared> prepared = new ArrayList<>();

  private Optional<Path> blueprint = Optional.empty();

  private int runs;

  ScenarioRun(Path file, ScenarioRunner.Options options) {
    this.file = file;
    this.options = options;
  }

  ScenarioResult result() {
    try {
      return result(run(Scenario.read(file)), Optional.empty());
    } catch (InvalidInput e) {
      return result(Optional.empty(), Optional.of(e.diagnostics().render().stripTrailing()));
    } catch (Refusal | BundleException e) {
      return result(Optional.empty(), Optional.of(String.valueOf(e.getMessage())));
    }
  }

  private Optional<ScenarioFailure> run(Scenario scenario) {
    List<ScenarioStep> steps = scenario.steps();
    if (options.onlyStep().filter(step -> step < 1 || step > steps.size()).isPresent()) {
      throw scenario
          .root()
          .wrong("has no step %d: it has %d".formatted(options.onlyStep().get(), steps.size()));
    }
    blueprint = Optional.of(scenario.blueprint());
    Simulation bare =
        Simulation.of(blueprint.get())
            .retries(RETRIES, RETRY_INTERVAL)
            .using(options.simulator().orElseThrow());
    Simulation base =
        ScriptReader.apply(
                scenario.entries(), scenario.withSettings(options.preparation().apply(bare)))
            .deferringNames();
    for (ScenarioStep step : steps) {
      int earlier = prepared.size();
      try {
        prepared.add(prepare(step, base));
        checkNames(prepared.get(earlier), bare);
      } catch (SimulationFailure e) {
        // From a check that is no expectation, such as the caller's own invariant.
        ScenarioFailure.Repeat repeat = ScenarioFailure.Repeat.ofPlainRun(e.seed());
        return checkFirst(earlier)
            .or(() -> Optional.of(new ScenarioFailure(earlier + 1, step.workflow(), e, repeat)));
      } catch (Refusal e) {
        // A step may make no sense only because an earlier one went wrong.
        return Optional.of(checkFirst(earlier).orElseThrow(() -> e));
      }
    }
    checkEntries(scenario.entries(), bare, prepared.stream().map(Prepared::run).toList());
    return checkFirst(steps.size());
  }

  private Optional<ScenarioFailure> checkFirst(int steps) {
    return prepared.stream()
        .limit(steps)
        .filter(each -> options.onlyStep().orElse(each.number()) == each.number())
        .map(this::check)
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Prepared prepare(ScenarioStep step, Simulation base) {
    Optional<SimulatedRun> before =
        prepared.stream().map(Prepared::run).reduce((earlier, later) -> later);
    Simulation simulation =
        ScriptReader.apply(step.entries(), before.map(base::following).orElse(base))
            .seed(step.effort().seed().orElse(0L));
    try {
      return new Prepared(
          prepared.size() + 1,
          step,
          simulation,
          before,
          simulation.execute(step.workflow(), step.parameters()));
    } catch (Refusal e) {
      throw step.field().located(e);
    }
  }

  private static void checkNames(Prepared workflow, Simulation bare) {
    checkEntries(workflow.step().entries(), bare, List.of(workflow.run()));
    for (Expectation each : workflow.step().expectations()) {
      each.checkNamesIn(workflow.run());
      if (each instanceof Expectation.LeastStarted least) {
        least.checkStart(workflow.before().map(SimulatedRun::instances).orElse(List.of()));
      }
    }
  }

  /** The last run knows every node and instance that the deployment has had. */
  private static void checkEntries(
      List<ScriptReader.Entry> entries, Simulation bare, List<SimulatedRun> runs) {
    for (ScriptReader.Entry entry : entries) {
      entry.field().check(() -> entry.change().apply(bare).checkNamesIn(runs.get(runs.size() - 1)));
      if (runs.stream().allMatch(entry.missedIn())) {
        throw entry.field().wrong("never happens: the run does not reach that moment");
      }
    }
  }

  private Optional<ScenarioFailure> check(Prepared workflow) {
    StepCheck check = new StepCheck(workflow.number(), workflow.step(), workflow.simulation());
    SearchEffort effort = options.effort().or(workflow.step().effort());
    Optional<ScenarioFailure> failure =
        options.onlyFaults().isPresent()
            ? check.once(effort, options.onlyFaults().get())
            : check.search(effort);
    runs += check.runs();
    return failure;
  }

  private ScenarioResult result(Optional<ScenarioFailure> failure, Optional<String> error) {
    List<String> warnings = new ArrayList<>();
    Coverage coverage = Coverage.NONE;
    for (Prepared each : prepared) {
      SimulatedRun run = each.run();
      String name = "%s (step %d)".formatted(each.step().workflow(), each.number());
      if (error.isPresent()) {
        // A name may match nothing only because an earlier workflow did not get far enough.
        run.execution().error().ifPresent(why -> warnings.add(name + " failed: " + why));
        continue;
      }
      coverage = coverage.plus(Coverage.of(run));
      if (run.timeline().attempts().isEmpty()) {
        warnings.add(name + " ran no operation");
      }
    }
    return new ScenarioResult(file, blueprint, runs, failure, error, warnings, coverage);
  }
}
