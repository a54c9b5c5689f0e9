package dev.orrery.app.cli.blueprint;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.JsonViews;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the blueprints.")
final class ListBlueprints implements CliCommand {
  @Override
  public void run(CliSession session) {
    List<BlueprintInfo> all = session.list(engine -> engine.blueprints().list());
    session.results().table(all, JsonViews::of, "id", "main_file_name", "created_at", "created_by");
  }
}
