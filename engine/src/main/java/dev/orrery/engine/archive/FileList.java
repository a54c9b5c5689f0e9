package dev.orrery.engine.archive;

import dev.orrery.api.Digest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.SortedMap;

/** A blueprint's files, each by its path from the main file's folder. */
public record FileList(SortedMap<String, Digest> files) {
  /** Looks a path up as a script would write it, with {@code ./} and {@code ..} in it. */
  Optional<Digest> find(String path) {
    return Optional.ofNullable(files.get(normalize(path)));
  }

  public static String normalize(String path) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : path.split("/", -1)) {
      if (name.equals("..") && !names.isEmpty() && !names.getLast().equals("..")) {
        names.removeLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.addLast(name);
      }
    }
    return (path.startsWith("/") ? "/" : "") + String.join("/", names);
  }
}
