package dev.orrery.app.cli.simulation;

import dev.orrery.api.Arguments;
import dev.orrery.app.cli.options.InputsOption;
import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.options.ParametersOption;
import dev.orrery.app.cli.options.RunOptions;
import dev.orrery.app.cli.options.StoredScriptsOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.LocalCompiler;
import dev.orrery.app.cli.session.SimulationReport;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.rest.simulation.SimulationResult;
import dev.orrery.testkit.Simulation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "simulate",
    description = {
      "Run a workflow on virtual time, with scripted operations.",
      "Shows the order, the duration and the critical path. A Python workflow's script really runs."
    })
public final class SimulateCommand implements CliCommand {
  private static final String INSTALL = "install";

  @Parameters(paramLabel = "FILE", arity = "0..1", description = MainFileOption.SOURCE_HELP)
  Optional<Path> file = Optional.empty();

  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "Rehearse on a copy of this deployment, in place of a FILE.")
  Optional<String> deployment = Optional.empty();

  @Option(
      names = {"-w", "--workflow"},
      paramLabel = "WORKFLOW",
      description = "The workflow (default: install). For a FILE, any other follows an install.")
  String workflow = INSTALL;

  @Option(
      names = "--scenario",
      paramLabel = "FILE",
      description = "What operations do, and where the engine crashes.")
  Optional<Path> scenario = Optional.empty();

  @Option(names = "--seed", paramLabel = "N", description = "Picks the interleaving (default: 0).")
  long seed;

  @Option(
      names = "--random-faults",
      description = "Lose messages, fail writes and operations, and vary durations.")
  boolean randomFaults;

  @Option(
      names = "--only-faults",
      paramLabel = "FAULTS",
      description = "Inject just these faults and crashes, as a failure lists them, or none.")
  Optional<String> onlyFaults = Optional.empty();

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Try N more seeds with random faults, and compare the outputs.")
  Optional<Integer> runs = Optional.empty();

  @Option(
      names = "--crash-sweep",
      description = "Crash after every journal write in turn, and compare the final states.")
  boolean crashSweep;

  @Option(
      names = "--check-resources",
      description = "Fail if a resource is created twice, destroyed unasked, or forgotten.")
  boolean checkResources;

  @Option(
      names = "--blueprint",
      paramLabel = "ID=FILE",
      description = "A blueprint for child deployments, or for an update. May repeat.")
  Map<String, Path> blueprints = new LinkedHashMap<>();

  @Option(
      names = "--beside",
      paramLabel = "ID",
      description = "Put a copy of this deployment beside it, for its proxies. May repeat.")
  List<String> beside = new ArrayList<>();

  @Mixin MainFileOption mainFile;
  @Mixin InputsOption inputs;
  @Mixin ParametersOption parameters;
  @Mixin RunOptions options;
  @Mixin StoredScriptsOption storedScripts;

  @Override
  public void run(CliSession session) {
    if (file.isPresent() == deployment.isPresent()) {
      throw CommandFailure.usage("simulate needs either a FILE or -d ID");
    }
    if (runs.filter(count -> count < 1).isPresent()) {
      throw CommandFailure.usage("--runs must be 1 or more");
    }
    if (options.timeLimit().isPresent()) {
      throw CommandFailure.usage(
          "simulate takes no --time-limit: it shows how long the workflow takes");
    }
    options.applyTo(session);
    Arguments given = inputs.assignments().read(session);
    if (deployment.isPresent()) {
      simulate(session, session.simulations().of(deployment.get(), beside).inputs(given));
      return;
    }
    try (BlueprintSource source = mainFile.open(file.orElseThrow())) {
      // Compiled here too, so that errors and warnings show with their places.
      Bundle bundle = new LocalCompiler(session, source).checkedBundle(given);
      Simulation alone = Simulation.of(bundle).inputs(given);
      Simulation simulation =
          beside.isEmpty() ? alone : session.simulations().beside(alone, beside);
      simulate(session, workflow.equals(INSTALL) ? simulation : simulation.after(INSTALL));
    }
  }

  private void simulate(CliSession session, Simulation plain) {
    Arguments given = parameters.assignments().read(session);
    Simulation allowed =
        storedScripts.allowsThoseOfStore(session) ? plain.withStoredScripts() : plain;
    Simulation seeded = session.configure(allowed).seed(seed);
    for (Map.Entry<String, Path> each : blueprints.entrySet()) {
      seeded = seeded.uploading(each.getKey(), each.getValue());
    }
    Simulation scripted = scenario.map(seeded::scenario).orElse(seeded);
    Simulation checked = checkResources ? scripted.checkingResources() : scripted;
    Simulation faulty = randomFaults ? checked.withRandomFaults() : checked;
    Simulation simulation = onlyFaults.map(faulty::onlyFaults).orElse(faulty);
    new SimulationReport(
            session.compute(
                () -> SimulationResult.of(simulation, workflow, given, runs, crashSweep)))
        .show(session);
    if (checkResources && !session.results().json()) {
      session.terminal().result("no resource was created twice, destroyed unasked, or forgotten");
    }
  }
}
