package dev.orrery.app.cli.simulation;

import com.typesafe.config.ConfigException;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.testkit.Coverage;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import dev.orrery.testkit.scenario.ScenarioFailure;
import dev.orrery.testkit.scenario.ScenarioFiles;
import dev.orrery.testkit.scenario.ScenarioResult;
import dev.orrery.testkit.scenario.ScenarioRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    description = {
      "Run scenario files in the simulator, and check what they expect.",
      "Also shows the operations and failure paths that no scenario reached."
    })
public final class TestCommand implements CliCommand {
  @Parameters(
      paramLabel = "DIR|FILE",
      arity = "1..*",
      description = "Scenario files, or folders to search for them.")
  List<Path> paths = new ArrayList<>();

  @Option(names = "--seed", paramLabel = "N", description = "In place of each file's seed.")
  Optional<Long> seed = Optional.empty();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Try N more seeds with random faults, whatever the files say.")
  Optional<Integer> runs = Optional.empty();

  @Option(
      names = "--crash-sweep",
      negatable = true,
      description = "Crash at every point in turn, or at none, whatever the files say.")
  Optional<Boolean> crashSweep = Optional.empty();

  @Option(
      names = "--check-resources",
      description = "Check that no resource is created twice, destroyed unasked, or forgotten.")
  boolean checkResources;

  @Option(names = "--step", paramLabel = "N", description = "Check only a scenario's Nth workflow.")
  Optional<Integer> step = Optional.empty();

  @Option(
      names = "--only-faults",
      paramLabel = "FAULTS",
      description = "Run once with these faults, as a failure lists them.")
  Optional<String> onlyFaults = Optional.empty();

  @Option(names = "--history", description = "Print the events of each run that failed.")
  boolean history;

  @Option(
      names = "--junit-xml",
      paramLabel = "FILE",
      description = "Write the results as JUnit XML too.")
  Optional<Path> junitXml = Optional.empty();

  @Override
  public void run(CliSession session) {
    checkOptions();
    session.expectWork();
    // An earlier run's report must not stand for this one, if this one is cut short.
    junitXml.ifPresent(file -> JunitXml.write(List.of(), file));
    ScenarioFiles files = ScenarioFiles.in(paths);
    TestReport report = new TestReport(session, history);
    List<TestedScenario> tested = session.compute(() -> runAll(files, session, report));
    report.finish(tested, files.others());
    junitXml.ifPresent(file -> JunitXml.write(tested, file));
    long bad = tested.stream().filter(each -> !each.result().passed()).count();
    if (bad > 0) {
      throw CommandFailure.because("%d of %d scenarios did not pass".formatted(bad, tested.size()));
    }
  }

  private void checkOptions() {
    if (runs.orElse(0) < 0) {
      throw CommandFailure.usage("--runs must be 0 or more");
    }
    if (step.orElse(1) < 1) {
      throw CommandFailure.usage("--step must be 1 or more");
    }
    if (onlyFaults.isPresent() && (runs.orElse(0) > 0 || crashSweep.orElse(false))) {
      throw CommandFailure.usage(
          "--only-faults runs once, so it does not go with --runs or --crash-sweep");
    }
    if (junitXml.filter(file -> file.toString().matches("(?is).*\\.ya?ml")).isPresent()) {
      throw CommandFailure.usage(
          "--junit-xml needs a file to write, and would overwrite '%s'".formatted(junitXml.get()));
    }
  }

  private List<TestedScenario> runAll(ScenarioFiles files, CliSession session, TestReport report) {
    List<TestedScenario> all = new ArrayList<>();
    try (Simulator simulator = new Simulator()) {
      ScenarioRunner runner = runner(session).using(simulator);
      for (Path file : files.scenarios()) {
        long start = System.nanoTime();
        ScenarioResult result = run(runner, file, session);
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        TestedScenario tested =
            new TestedScenario(
                result, took, result.failure().map(failure -> repeat(file, failure, session)));
        report.show(tested);
        all.add(tested);
      }
    }
    return all;
  }

  /** One scenario that breaks the simulator must not hide the results of the others. */
  private static ScenarioResult run(ScenarioRunner runner, Path file, CliSession session) {
    try {
      return runner.run(file);
    } catch (CommandFailure | ConfigException sameForAll) {
      throw sameForAll;
    } catch (RuntimeException e) {
      String error =
          session.debug()
              ? ExceptionUtils.getStackTrace(e)
              : "unexpected " + e + " (--debug shows where)";
      return new ScenarioResult(
          file,
          Optional.empty(),
          0,
          Optional.empty(),
          Optional.of(error),
          List.of(),
          Coverage.NONE);
    }
  }

  private ScenarioRunner runner(CliSession session) {
    ScenarioRunner runner = new ScenarioRunner().with(session::configure);

    runner = checkResources ? runner.with(Simulation::checkingResources) : runner;
    runner = seed.map(runner::seed).orElse(runner);
    runner = runs.map(runner::runs).orElse(runner);
    runner = crashSweep.map(runner::crashSweep).orElse(runner);
    runner = step.map(runner::onlyStep).orElse(runner);
    return onlyFaults.map(runner::onlyFaults).orElse(runner);
  }

  private String repeat(Path file, ScenarioFailure failure, CliSession session) {
    List<String> words = new ArrayList<>(List.of("test", file.toString()));

    if (checkResources) {
      words.add("--check-resources");
    }
    ScenarioFailure.Repeat repeat = failure.repeat();
    words.addAll(
        List.of("--step", String.valueOf(failure.step()), "--seed", String.valueOf(repeat.seed())));
    repeat.onlyFaults().ifPresent(faults -> words.addAll(List.of("--only-faults", faults)));
    if (repeat.runs() > 0) {
      words.addAll(List.of("--runs", String.valueOf(repeat.runs())));
    }
    if (repeat.crashSweep()) {
      words.add("--crash-sweep");
    }
    words.add("--history");
    return session.suggestions().command(words.toArray(String[]::new));
  }
}
