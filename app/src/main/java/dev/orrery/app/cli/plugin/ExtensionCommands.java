package dev.orrery.app.cli.plugin;

import dev.orrery.api.ExtensionInfo;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.ServerExtensions;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.JsonBuilder;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "extensions",
    description = "Show the jars that give Java workflows and plugins.",
    subcommands = ExtensionCommands.ShowAll.class)
public final class ExtensionCommands {
  private static Value.Dict view(ExtensionInfo jar) {
    return new JsonBuilder()
        .text("jar", jar.jar())
        .list("workflows", jar.workflows(), Value::of)
        .list("plugins", jar.plugins(), Value::of)
        .text("sha256", jar.sha256())
        .build();
  }

  @Command(name = "list", description = "List the jars of the engine that runs executions.")
  static final class ShowAll implements CliCommand {
    @Override
    public void run(CliSession session) {
      List<ExtensionInfo> all =
          session.hasData()
              ? session.await(session.engine().plugins().extensions())
              : session.extensions().jars();
      session
          .results()
          .table(all, ExtensionCommands::view, "jar", "workflows", "plugins", "sha256");
      ServerExtensions.warnIfDifferent(session);
    }
  }
}
