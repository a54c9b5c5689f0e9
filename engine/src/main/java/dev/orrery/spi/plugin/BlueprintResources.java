package dev.orrery.spi.plugin;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.AllowedUrls;
import java.nio.file.Path;
import java.util.Optional;

/** What a blueprint's operations and workflows may read. */
public interface BlueprintResources {
  /** A file of the blueprint, by its path relative to the main file, read whole. */
  Optional<byte[]> resource(String path);

  /** The same file as a stream, for one of any size. */
  default Optional<FileContent> resourceFile(String path) {
    return resource(path).map(FileContent::of);
  }

  /** Where the engine's settings let a blueprint's resources be downloaded from. */
  AllowedUrls allowedUrls();

  /** The PEM file of the authorities that the engine's settings trust, beside the usual ones. */
  default Optional<Path> caFile() {
    return Optional.empty();
  }

  /**
   * The code of a plugin that the blueprint declares: its own, or the installed version that the
   * deployment keeps.
   */
  Optional<PluginCode> codeOf(String plugin);

  /** The environment and folder that the execution was given in place of the engine's own. */
  default Optional<CommandEnvironment> commandEnvironment() {
    return Optional.empty();
  }
}
