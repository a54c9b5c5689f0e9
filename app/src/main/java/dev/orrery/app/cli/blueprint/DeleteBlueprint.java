package dev.orrery.app.cli.blueprint;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete a blueprint that no deployment uses.")
final class DeleteBlueprint implements CliCommand {
  @Parameters(paramLabel = "ID", description = "The blueprint.")
  String id;

  @Override
  public void run(CliSession session) {
    session.await(session.engine().blueprints().delete(id));
    session.results().changed("Deleted blueprint " + id, "id", id);
  }
}
