package dev.orrery.app.cli.blueprint;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Fields;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "delete", description = "Delete a blueprint that no deployment uses.")
final class DeleteBlueprint implements Action {
  @Parameters(paramLabel = "ID", description = "The blueprint.")
  String id;

  @Override
  public void run(Session session) {
    session.await(session.engine().blueprints().delete(id));
    session.results().changed("Deleted blueprint " + id, new Fields().text("id", id).build());
  }
}
