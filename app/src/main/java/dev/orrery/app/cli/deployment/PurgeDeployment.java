package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "purge",
    description = "Remove a deleted deployment's history, log lines and data key, for good.")
final class PurgeDeployment implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The deployment, which must have been deleted.")
  String id;

  @Override
  public void run(CliSession session) {
    session.await(session.engine().deployments().purge(id, session.user()));
    session.results().changed("Purged deployment " + id, "id", id);
  }
}
