package dev.orrery.engine.folder;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where one life of a deployment has its files on one machine.
 *
 * @param own the working folder's usual place. The names of all else end as its name does, so a
 *     purge finds them.
 * @param folder differs from that for a deployment of release 0.1.0
 */
record FolderPaths(Path own, Path folder) {
  Path index() {
    return beside(own, "index");
  }

  /** Has the files that a restore found in its way. */
  Path unsaved() {
    return beside(own, "unsaved");
  }

  Path resources() {
    return beside(own, "resources");
  }

  /** No working folder's name has a dot. */
  private static Path beside(Path own, String purpose) {
    return own.resolveSibling(purpose + "." + own.getFileName());
  }

  /** From each place where this life has had its files. */
  PathRelocation relocationFrom(List<Path> earlier, Optional<String> former) {
    Map<String, String> moves = new HashMap<>();
    former.ifPresent(path -> moves.put(path, folder.toString()));
    for (Path each : earlier) {
      moves.put(each.toString(), folder.toString());
      moves.put(beside(each, "resources").toString(), resources().toString());
    }
    moves.put(folder.toString(), folder.toString());
    moves.put(resources().toString(), resources().toString());
    return new PathRelocation(moves);
  }
}
