package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.StoredImports;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * All that a compilation may draw imports from, besides the disk and the built-in library.
 *
 * @param earlier what an earlier compilation of the same blueprint read
 * @param within the only part of the disk that the blueprint itself may name, if it is confined
 */
public record ImportContext(
    Map<String, Path> importMap,
    RewriteRules rewrites,
    DownloadCache downloads,
    StoredImports uploaded,
    Sources earlier,
    Optional<Path> within) {

  public static boolean permits(Optional<Path> within, Path file) {
    return within
        .map(
            folder ->
                file.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize()))
        .orElse(true);
  }

  public boolean permits(Path file) {
    return permits(within, file);
  }
}
