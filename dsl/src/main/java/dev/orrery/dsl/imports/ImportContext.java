package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.ImportSettings;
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

  public static ImportContext offline() {
    return new ImportContext(
        Map.of(),
        new RewriteRules(Map.of()),
        new DownloadCache(ImportSettings.OFFLINE),
        StoredImports.NONE,
        Sources.NONE,
        Optional.empty());
  }

  public ImportContext withImportMap(Map<String, Path> other) {
    return new ImportContext(Map.copyOf(other), rewrites, downloads, uploaded, earlier, within);
  }

  public ImportContext withSettings(ImportSettings settings) {
    RewriteRules rules = new RewriteRules(settings.rewrites());
    return new ImportContext(
        importMap, rules, new DownloadCache(settings), uploaded, earlier, within);
  }

  public ImportContext withStored(StoredImports other) {
    return new ImportContext(importMap, rewrites, downloads, other, earlier, within);
  }

  public ImportContext reusing(Sources other) {
    return new ImportContext(importMap, rewrites, downloads, uploaded, other, within);
  }

  public ImportContext confinedTo(Optional<Path> folder) {
    return new ImportContext(importMap, rewrites, downloads, uploaded, earlier, folder);
  }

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
