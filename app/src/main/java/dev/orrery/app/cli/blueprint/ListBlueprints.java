package dev.orrery.app.cli.blueprint;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Views;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the blueprints.")
final class ListBlueprints implements Action {
  @Override
  public void run(Session session) {
    List<Value.Dict> blueprints =
        session.list(engine -> engine.blueprints().list()).stream().map(Views::of).toList();
    session.results().table(blueprints, "id", "main_file_name", "created_at", "created_by");
  }
}
