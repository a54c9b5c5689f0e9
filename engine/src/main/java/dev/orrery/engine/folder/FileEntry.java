package dev.orrery.engine.folder;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of one file, link or folder.
 *
 * @param path relative to the working folder
 * @param modified a file's time, in milliseconds
 * @param parts the ids of a file's content, in order
 * @param target a link's
 */
record FileEntry(
    String path, Kind kind, int mode, long modified, List<String> parts, String target) {
  enum Kind {
    FILE,
    LINK,
    FOLDER
  }

  boolean hasContentOf(@Nullable FileEntry other) {
    return other != null
        && kind == other.kind
        && parts.equals(other.parts)
        && target.equals(other.target);
  }
}
