package dev.orrery.app.cli.deployment;

import dev.orrery.api.Outputs;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.dsl.api.value.Sensitives;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "outputs", description = "Evaluate a deployment's outputs.")
public final class ShowOutputs implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Override
  public void run(CliSession session) {
    print(session, session.await(session.engine().deployments().outputs(id)));
  }

  /** One that cannot be evaluated is null, and the others are still of use. */
  public static void print(CliSession session, Outputs outputs) {
    outputs
        .errors()
        .forEach(
            (name, why) -> session.terminal().note("warning: '" + name + "' has no value: " + why));
    session.results().object(Sensitives.reveal(outputs.values()));
  }
}
