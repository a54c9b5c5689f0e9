package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.imports.InstalledPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The files of a Python plugin, by path. */
public record PluginArchive(NavigableMap<String, byte[]> files) {
  private static final Pattern LITTER =
      Pattern.compile("(^|/)(__pycache__|__MACOSX|\\.venv|\\.tox)/");

  /**
   * Reads a folder, a zip or tar archive, a wheel or a wagon.
   *
   * @throws BundleException if it is none of these, or holds over 50,000 files or 512 MiB
   */
  public static PluginArchive read(Path source) {
    if (!Files.exists(source)) {
      throw new BundleException("there is no file or folder '" + source + "'");
    }
    if (Files.isDirectory(source)) {
      return in(source);
    }
    try (Unpacked unpacked = Unpacked.from(source, source, ArchiveFormat.ofContent(source))) {
      PluginArchive found = in(Bundles.topFolder(unpacked.folder(), Optional.empty()));
      if (found.files().isEmpty()) {
        throw new BundleException("'" + source + "' is empty, or no archive");
      }
      return found;
    }
  }

  /** The same, with this file as its {@code plugin.yaml}. */
  public PluginArchive withDefinition(Path file) {
    NavigableMap<String, byte[]> all = new TreeMap<>(files);
    all.put(InstalledPlugin.DEFINITION, contentOf(file));
    return new PluginArchive(all);
  }

  private static PluginArchive in(Path folder) {
    Map<String, Path> listed = FolderListing.of(folder);
    listed.keySet().removeIf(LITTER.asPredicate());
    NavigableMap<String, byte[]> files = new TreeMap<>();
    listed.forEach((name, file) -> files.put(name, contentOf(file)));
    // A wheel can carry it only inside a package.
    listed.keySet().stream()
        .filter(name -> name.matches("[^/]+/plugin\\.yaml"))
        .findFirst()
        .map(files::get)
        .ifPresent(inner -> files.putIfAbsent(InstalledPlugin.DEFINITION, inner));
    return new PluginArchive(files);
  }

  private static byte[] contentOf(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new BundleException("cannot read '" + file + "'", e);
    }
  }
}
