package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.imports.ImportContext;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A blueprint's files on disk.
 *
 * @param mainFile the file to compile
 * @param files every file, by its path from the main file's folder, with {@code /} between names
 * @param earlier what compiling it has read already, so that nothing is downloaded twice
 * @param within the folder that its imports and scripts may not leave, as an archive's may not
 * @param leftOut the paths of the inputs files and keys that were taken out of {@code files}
 */
public record Bundle(
    Path mainFile,
    SortedMap<String, Path> files,
    Sources earlier,
    Optional<Path> within,
    SortedSet<String> leftOut) {
  public Bundle(
      Path mainFile, SortedMap<String, Path> files, Sources earlier, Optional<Path> within) {
    this(mainFile, files, earlier, within, Collections.emptySortedSet());
  }

  /** One that has not been compiled, and may name any file. */
  public Bundle(Path mainFile, SortedMap<String, Path> files) {
    this(mainFile, files, Sources.NONE, Optional.empty());
  }

  /** The same files, with what compiling them has read. */
  public Bundle reusing(Sources sources) {
    return new Bundle(mainFile, files, sources, within, leftOut);
  }

  /** The same, less the files with these paths. */
  public Bundle leavingOut(Collection<String> paths) {
    NavigableMap<String, Path> kept = new TreeMap<>(files);
    paths.forEach(kept::remove);
    NavigableSet<String> all = new TreeSet<>(leftOut);
    all.addAll(paths);
    return new Bundle(mainFile, kept, earlier, within, all);
  }

  /** The file that a script's path leads to, if it exists and may be read. */
  public Optional<Path> fileAt(String path) {
    try {
      return Optional.of(mainFile.resolveSibling(path))
          .filter(file -> ImportContext.permits(within, file))
          .filter(Files::isRegularFile);
    } catch (InvalidPathException notAFileName) {
      return Optional.empty();
    }
  }
}
