package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.imports.InstalledPlugin;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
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

  /** Of files in memory, none of which is executable. */
  public PluginArchive(NavigableMap<String, byte[]> files) {
    this(mapped(files, FileContent::of), () -> {});
  }

  /**
   * Takes a copy of a folder, a zip or tar archive, a wheel or a wagon.
   *
   * @throws BundleException if it is none of these, or holds over 50,000 files or 512 MiB
   */
  public static PluginArchive read(Path source) {
    if (!Files.exists(source)) {
      throw new BundleException("there is no file or folder '" + source + "'");
    }
    if (Files.isDirectory(source)) {
      return copyOf(FolderListing.of(source), source);
    }
    try (UnpackedArchive unpacked =
        UnpackedArchive.from(source, source, ArchiveFormat.ofContent(source))) {
      Map<String, Path> listed =
          FolderListing.of(Bundles.topFolder(unpacked.folder(), Optional.empty()));
      if (listed.isEmpty()) {
        throw new BundleException("'" + source + "' is empty, or no archive");
      }
      return copyOf(listed, source);
    }
  }

  /** Reads them all into memory. */
  public NavigableMap<String, byte[]> files() {
    return mapped(contents, FileContent::get);
  }

  /** The same, with this file as its {@code plugin.yaml}. Closing either closes both. */
  public PluginArchive withDefinition(Path file) {
    NavigableMap<String, FileContent> all = new TreeMap<>(contents);
    try {
      all.put(InstalledPlugin.DEFINITION, FileContent.of(Files.readAllBytes(file)));
    } catch (IOException e) {
      throw new BundleException("cannot read '" + file + "'", e);
    }
    return new PluginArchive(all, space);
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(space);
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
    // A wheel can carry it only inside a package.
    listed.keySet().stream()
        .filter(name -> name.matches("[^/]+/plugin\\.yaml"))
        .findFirst()
        .map(files::get)
        .ifPresent(inner -> files.putIfAbsent(InstalledPlugin.DEFINITION, inner));
    return new PluginArchive(files, spool);
  }

  private static <A, B> NavigableMap<String, B> mapped(Map<String, A> files, Function<A, B> each) {
    NavigableMap<String, B> all = new TreeMap<>();
    files.forEach((name, file) -> all.put(name, each.apply(file)));
    return all;
  }
}
