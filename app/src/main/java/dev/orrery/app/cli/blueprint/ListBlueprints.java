package dev.orrery.app.cli.blueprint;

import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.view.JsonViews;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the blueprints.")
final class ListBlueprints implements CliCommand {
  @Override
  public void run(CliSession session) {
    List<Value.Dict> blueprints =
        session.list(engine -> engine.blueprints().list()).stream().map(JsonViews::of).toList();
    session.results().table(blueprints, "id", "main_file_name", "created_at", "created_by");
  }
}
