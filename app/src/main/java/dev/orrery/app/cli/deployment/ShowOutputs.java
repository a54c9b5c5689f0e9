package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "outputs", description = "Evaluate a deployment's outputs.")
final class ShowOutputs implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Override
  public void run(CliSession session) {
    session.results().outputs(session.await(session.engine().deployments().outputs(id)));
  }
}
