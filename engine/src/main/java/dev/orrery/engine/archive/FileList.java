package dev.orrery.engine.archive;

import dev.orrery.api.Digest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A blueprint's files, each by its path from the main file's folder. */
public record FileList(NavigableMap<String, Digest> files) {
  private static final Pattern NAMESPACE = Pattern.compile("^[^/]+?--");

  /** Looks a path up as a blueprint or a script would write it. */
  Optional<Digest> find(String path) {
    return spellings(path).map(files::get).filter(Objects::nonNull).findFirst();
  }

  /** What a path may mean: itself, and itself without the prefixes of namespaced imports. */
  static Stream<String> spellings(String path) {
    Matcher prefix = NAMESPACE.matcher(path);
    Stream<String> bare = prefix.find() ? spellings(path.substring(prefix.end())) : Stream.empty();
    return Stream.concat(Stream.of(normalize(path)), bare);
  }

  private static String normalize(String path) {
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
