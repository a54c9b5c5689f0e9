package dev.orrery.app.cli.blueprint;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.app.cli.options.MainFileOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.LocalCompiler;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.rest.view.JsonViews;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "upload", description = "Compile a blueprint and store it with its files.")
final class UploadBlueprint implements CliCommand {
  @Parameters(paramLabel = "FILE", description = MainFileOption.SOURCE_HELP)
  Path file;

  @Option(
      names = {"-b", "--blueprint-id"},
      paramLabel = "ID",
      description = "The blueprint's id (default: the name of its folder or archive).")
  Optional<String> id = Optional.empty();

  @Mixin MainFileOption mainFile;

  @Override
  public void run(CliSession session) {
    try (BlueprintSource source = mainFile.open(file)) {
      String name = id.orElse(source.name());
      BlueprintInfo blueprint =
          new LocalCompiler(session, source)
              .store(
                  Optional.empty(),
                  (engine, bundle) -> engine.blueprints().upload(name, bundle, session.user()));
      session.results().changed("Uploaded blueprint " + name, JsonViews.of(blueprint));
    }
  }
}
