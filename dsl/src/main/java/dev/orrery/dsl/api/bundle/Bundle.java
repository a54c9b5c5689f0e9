package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.imports.Sources;
import java.nio.file.Path;
import java.util.SortedMap;

/**
 * A blueprint's files on disk.
 *
 * @param mainFile the file to compile
 * @param files every file, by its path from the main file's folder, with {@code /} between names
 * @param earlier what compiling it has read already, so that nothing is downloaded twice
 */
public record Bundle(Path mainFile, SortedMap<String, Path> files, Sources earlier) {
  /** One that has not been compiled. */
  public Bundle(Path mainFile, SortedMap<String, Path> files) {
    this(mainFile, files, Sources.NONE);
  }

  /** The same files, with what compiling them has read. */
  public Bundle reusing(Sources sources) {
    return new Bundle(mainFile, files, sources);
  }
}
