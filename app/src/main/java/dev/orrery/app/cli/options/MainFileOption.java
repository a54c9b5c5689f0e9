package dev.orrery.app.cli.options;

import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundles;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option {@code -n}. */
public final class MainFileOption {
  public static final String SOURCE_HELP = "A blueprint's YAML file, its folder or an archive.";

  @Option(
      names = {"-n", "--blueprint-filename"},
      paramLabel = "NAME",
      description = "The main file in a folder or an archive (default: blueprint.yaml).")
  Optional<String> name = Optional.empty();

  public boolean isGiven() {
    return name.isPresent();
  }

  public BlueprintSource open(Path source) {
    return Bundles.open(source, name);
  }
}
