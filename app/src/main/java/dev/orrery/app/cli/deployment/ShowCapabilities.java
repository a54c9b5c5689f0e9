package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "capabilities", description = "Evaluate a deployment's capabilities.")
final class ShowCapabilities implements Action {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Override
  public void run(Session session) {
    ShowOutputs.print(session, session.await(session.engine().deployments().capabilities(id)));
  }
}
