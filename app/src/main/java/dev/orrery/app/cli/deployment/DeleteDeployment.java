package dev.orrery.app.cli.deployment;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete a deployment. Its history stays in the journal.")
final class DeleteDeployment implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The deployment.")
  String id;

  @Option(
      names = {"-f", "--force"},
      description =
          "Delete it even if others use it, or instances are live. They are not uninstalled.")
  boolean force;

  @Override
  public void run(CliSession session) {
    var unused =
        new ExecutionFollower(session)
            .unlessBusy(
                id,
                () ->
                    session.await(
                        session
                            .engine()
                            .deployments()
                            .delete(id, force, session.user())
                            .thenApply(done -> id)));
    session.results().changed("Deleted deployment " + id, "id", id);
  }
}
