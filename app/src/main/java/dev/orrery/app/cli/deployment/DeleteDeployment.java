package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Fields;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete a deployment. Its history stays in the journal.")
final class DeleteDeployment implements Action {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Option(
      names = {"-f", "--force"},
      description =
          "Delete it even if others use it, or instances are live. They are not uninstalled.")
  boolean force;

  @Override
  public void run(Session session) {
    session.await(session.engine().deployments().delete(id, force, session.user()));
    session.results().changed("Deleted deployment " + id, new Fields().text("id", id).build());
  }
}
