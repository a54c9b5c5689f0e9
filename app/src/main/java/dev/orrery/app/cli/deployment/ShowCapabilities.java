package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "capabilities", description = "Evaluate a deployment's capabilities.")
final class ShowCapabilities implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Override
  public void run(CliSession session) {
    session.results().outputs(session.await(session.engine().deployments().capabilities(id)));
  }
}
