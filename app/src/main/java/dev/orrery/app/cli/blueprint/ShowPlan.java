package dev.orrery.app.cli.blueprint;

import dev.orrery.app.cli.options.InputsOption;
import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.LocalCompiler;
import dev.orrery.app.terminal.ResultPrinter;
import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plan",
    description = {
      "Show a blueprint's compiled plan.",
      "With any -i, even -i '{}', the inputs are checked and the instances are made."
    })
public final class ShowPlan implements CliCommand {
  @Parameters(paramLabel = "FILE", arity = "0..1", description = MainFileOption.SOURCE_HELP)
  Optional<Path> file = Optional.empty();

  @Option(names = "--batch", description = "Answer JSON requests from standard input, one a line.")
  boolean batch;

  @Mixin MainFileOption mainFile;
  @Mixin InputsOption inputs;

  @Override
  public void run(CliSession session) {
    boolean hasInputs = !inputs.assignments().given().isEmpty();
    if (batch) {
      if (file.isPresent() || hasInputs || mainFile.isGiven()) {
        throw CommandFailure.usage("--batch takes blueprints and inputs from standard input only");
      }
      PlanBatch.serve(session);
      return;
    }
    Path path = file.orElseThrow(() -> CommandFailure.usage("plan needs a FILE, or --batch"));
    try (BlueprintSource source = mainFile.open(path)) {
      LocalCompiler compiler = new LocalCompiler(session, source);
      ResultPrinter results = session.results();
      if (hasInputs) {
        Topology topology = compiler.topology(inputs.assignments().read(session));
        results.object(results.json() ? CloudifyJson.of(topology) : PlanOutline.of(topology));
      } else {
        Plan plan = compiler.plan();
        results.object(results.json() ? CloudifyJson.of(plan) : PlanOutline.of(plan));
      }
    }
  }
}
