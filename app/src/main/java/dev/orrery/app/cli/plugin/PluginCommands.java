package dev.orrery.app.cli.plugin;

import dev.orrery.api.PluginInfo;
import dev.orrery.api.Plugins;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.imports.PluginVersions;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.JsonBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plugins",
    description = "Keep Python plugins for blueprints to import.",
    subcommands = {
      PluginCommands.Install.class,
      PluginCommands.ShowAll.class,
      PluginCommands.Delete.class
    })
public final class PluginCommands {
  private static Value.Dict view(PluginInfo plugin) {
    return new JsonBuilder()
        .text("package_name", plugin.name())
        .text("package_version", plugin.version())
        .list("declares", plugin.declares(), Value::of)
        .text("created_by", plugin.createdBy())
        .time("uploaded_at", plugin.createdAt())
        .build();
  }

  @Command(
      name = "install",
      aliases = "upload",
      description = "Store a plugin beside its other versions.")
  static final class Install implements CliCommand {
    @Parameters(
        paramLabel = "PATH",
        description = "A folder, a zip or tar archive, a wheel or a wagon.")
    Path source;

    @Option(
        names = {"-y", "--yaml-path"},
        paramLabel = "FILE",
        description =
            "Its plugin.yaml, in place of any it holds. Repeat it for plugin_1_5.yaml and the like.")
    List<Path> definitions = new ArrayList<>();

    @Override
    public void run(CliSession session) {
      PluginInfo stored;
      try (PluginArchive read = session.compute(() -> PluginArchive.read(source))) {
        PluginArchive archive = read.withDefinitions(definitions);
        stored =
            session.await(session.engineForNewData().plugins().install(archive, session.user()));
      }
      session
          .results()
          .changed(
              "Installed plugin %s %s".formatted(stored.name(), stored.version()), view(stored));
    }
  }

  @Command(name = "list", description = "List the installed plugins.")
  static final class ShowAll implements CliCommand {
    @Override
    public void run(CliSession session) {
      List<PluginInfo> all = session.list(engine -> engine.plugins().list());
      session
          .results()
          .table(
              all,
              PluginCommands::view,
              "package_name",
              "package_version",
              "created_by",
              "uploaded_at");
    }
  }

  @Command(name = "delete", description = "Delete a version of a plugin.")
  static final class Delete implements CliCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "Its package's name.")
    String name;

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "VERSION",
        description = "Needed if it has several.")
    Optional<String> version = Optional.empty();

    @Option(
        names = {"-f", "--force"},
        description = "Even if deployments use it.")
    boolean force;

    @Override
    public void run(CliSession session) {
      Plugins plugins = session.engine().plugins();
      String chosen = version.orElseGet(() -> onlyVersion(session.await(plugins.list())));
      session.await(plugins.delete(name, chosen, force));
      session
          .results()
          .changed(
              "Deleted plugin %s %s".formatted(name, chosen),
              new JsonBuilder().text("package_name", name).text("package_version", chosen).build());
    }

    private String onlyVersion(List<PluginInfo> all) {
      List<String> versions =
          all.stream()
              .filter(each -> each.name().equals(PluginVersions.canonical(name)))
              .map(PluginInfo::version)
              .toList();
      if (versions.size() != 1) {
        throw CommandFailure.because(
            versions.isEmpty()
                ? "the plugin %s is not installed".formatted(name)
                : "name one of the plugin's versions: " + String.join(", ", versions));
      }
      return versions.get(0);
    }
  }
}
