package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.PluginDefinitions;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * The files of a Python plugin, by path. Closing it frees their space on disk sooner than the
 * garbage collector would.
 *
 * @param space what holds the contents
 */
public record PluginArchive(NavigableMap<String, FileContent> contents, Closeable space)
    implements AutoCloseable {
  private static final Pattern LITTER =
      Pattern.compile("(^|/)(__pycache__|__MACOSX|\\.venv|\\.tox)/");

  private static final Pattern PACKAGE = Pattern.compile("[^/]+\\.(wgn|whl)");
  private static final Pattern DEFINITION_BESIDE = Pattern.compile("[^/]*plugin[^/]*\\.ya?ml");
  private static final String SUPERSEDED = "v2_plugin.yaml";

  /** Of files in memory, none of which is executable. */
  public PluginArchive(NavigableMap<String, byte[]> files) {
    this(mapped(files, FileContent::of), () -> {});
  }

  /**
   * Takes a copy of a folder, a zip or tar archive, a wheel or a wagon. A folder or an archive may
   * also hold a wheel or a wagon with its definitions beside it, as a release does.
   *
   * @throws BundleException if it is none of these, or holds over 50,000 files or 512 MiB
   */
  public static PluginArchive read(Path source) {
    if (!Files.exists(source)) {
      throw new BundleException("there is no file or folder '" + source + "'");
    }
    if (Files.isDirectory(source)) {
      return of(FolderListing.of(source), source);
    }
    return unpacked(source, listed -> of(listed, source));
  }

  /** Reads them all into memory. */
  public NavigableMap<String, byte[]> files() {
    return mapped(contents, FileContent::get);
  }

  /** The same, with this file as its {@code plugin.yaml}. Closing either closes both. */
  public PluginArchive withDefinition(Path file) {
    return withDefinitions(List.of(file));
  }

  /**
   * The same, with these files in place of its own definitions, unless there are none. A name that
   * ends as {@code plugin_1_4.yaml} does says which blueprints a file is for. Closing either closes
   * both.
   *
   * @throws BundleException if two files are for the same blueprints
   */
  public PluginArchive withDefinitions(List<Path> files) {
    if (files.isEmpty()) {
      return this;
    }
    NavigableMap<String, FileContent> all = new TreeMap<>(contents);
    all.keySet().removeIf(PluginDefinitions::includes);
    for (Map.Entry<String, Path> file : byStoredName(files).entrySet()) {
      try {
        all.put(file.getKey(), FileContent.of(Files.readAllBytes(file.getValue())));
      } catch (IOException e) {
        throw new BundleException("cannot read '" + file.getValue() + "'", e);
      }
    }
    return new PluginArchive(all, space);
  }

  private static Map<String, Path> byStoredName(List<Path> definitions) {
    NavigableMap<String, Path> named = new TreeMap<>();
    boolean hasPlain =
        definitions.stream().anyMatch(file -> file.endsWith(InstalledPlugin.DEFINITION));
    for (Path file : definitions) {
      // Releases have this one too, for managers that could take only one file.
      String name =
          hasPlain && file.endsWith(SUPERSEDED)
              ? SUPERSEDED
              : PluginDefinitions.nameFor(String.valueOf(file.getFileName()));
      Path other = named.put(name, file);
      if (other != null && !other.equals(file)) {
        throw new BundleException(
            "'%s' and '%s' would both be the plugin's %s: leave one out, or end its name with its DSL version, as in plugin_1_5.yaml"
                .formatted(other, file, name));
      }
    }
    Path oldest = named.pollFirstEntry().getValue();
    named.put(InstalledPlugin.DEFINITION, oldest);
    return named;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(space);
  }

  private static PluginArchive unpacked(
      Path archive, Function<Map<String, Path>, PluginArchive> reader) {
    try (UnpackedArchive unpacked =
        UnpackedArchive.from(archive, archive, ArchiveFormat.ofContent(archive))) {
      Map<String, Path> listed =
          FolderListing.of(Bundles.topFolder(unpacked.folder(), Optional.empty()));
      if (listed.isEmpty()) {
        throw new BundleException("'" + archive + "' is empty, or no archive");
      }
      return reader.apply(listed);
    }
  }

  private static PluginArchive of(Map<String, Path> listed, Path source) {
    List<String> packages = listed.keySet().stream().filter(PACKAGE.asMatchPredicate()).toList();
    if (packages.isEmpty() || listed.keySet().stream().anyMatch(name -> name.endsWith(".py"))) {
      return copyOf(listed, source);
    }
    if (packages.size() > 1) {
      throw new BundleException(
          "'%s' holds several packages (%s): install one of them, and give its plugin.yaml with --yaml-path"
              .formatted(source, String.join(", ", packages)));
    }
    List<Path> beside =
        listed.entrySet().stream()
            .filter(file -> DEFINITION_BESIDE.matcher(file.getKey()).matches())
            .map(Map.Entry::getValue)
            .toList();
    Path only = Objects.requireNonNull(listed.get(packages.get(0)));
    return unpacked(only, inside -> copyOf(inside, source)).withDefinitions(beside);
  }

  private static PluginArchive copyOf(Map<String, Path> listed, Path source) {
    listed.keySet().removeIf(LITTER.asPredicate());
    NavigableMap<String, FileContent> files = new TreeMap<>();
    SpooledFiles spool = null;
    try {
      spool = new SpooledFiles();
      for (Map.Entry<String, Path> file : listed.entrySet()) {
        files.put(file.getKey(), spool.add(FileContent.of(file.getValue())));
      }
    } catch (IOException e) {
      IOUtils.closeQuietly(spool);
      throw new BundleException("cannot copy '" + source + "' to the temporary folder", e);
    }
    if (!files.containsKey(InstalledPlugin.DEFINITION)) {
      files.putAll(definitionsAmong(files));
    }
    return new PluginArchive(files, spool);
  }

  /** Those of the nearest folder that has any, as a wheel can carry them only inside a package. */
  private static Map<String, FileContent> definitionsAmong(Map<String, FileContent> files) {
    NavigableMap<String, NavigableMap<String, FileContent>> byFolder = new TreeMap<>();
    files.forEach(
        (path, file) -> {
          int start = path.indexOf('/') + 1;
          if (PluginDefinitions.includes(path.substring(start))) {
            byFolder
                .computeIfAbsent(path.substring(0, start), any -> new TreeMap<>())
                .put(path.substring(start), file);
          }
        });
    if (byFolder.isEmpty()) {
      return Map.of();
    }
    NavigableMap<String, FileContent> found = byFolder.firstEntry().getValue();
    found.put(InstalledPlugin.DEFINITION, found.firstEntry().getValue());
    return found;
  }

  private static <A, B> NavigableMap<String, B> mapped(Map<String, A> files, Function<A, B> each) {
    NavigableMap<String, B> all = new TreeMap<>();
    files.forEach((name, file) -> all.put(name, each.apply(file)));
    return all;
  }
}
