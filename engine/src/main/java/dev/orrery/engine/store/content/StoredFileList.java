package dev.orrery.engine.store.content;

import dev.orrery.api.Digest;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A blueprint's files, each by its path from the main file's folder.
 *
 * @param executable the paths of those with an execute bit; absent if there are none
 */
public record StoredFileList(
    NavigableMap<String, Digest> files, Optional<NavigableSet<String>> executable) {
  private static final int MOST_PREFIXES = 64;
  private static final Pattern NAMESPACE = Pattern.compile("\\G[^/]+?--");

  public StoredFileList {
    executable = executable.filter(paths -> !paths.isEmpty());
  }

  public StoredFileList(NavigableMap<String, Digest> files) {
    this(files, Optional.empty());
  }

  /** The same files, of which those are executable that pass the test. */
  StoredFileList withExecutable(Predicate<String> test) {
    NavigableSet<String> passing = new TreeSet<>(files.keySet().stream().filter(test).toList());
    return new StoredFileList(files, Optional.of(passing));
  }

  /** The same, less these paths. */
  public StoredFileList without(Set<String> paths) {
    NavigableMap<String, Digest> kept = new TreeMap<>(files);
    paths.forEach(kept::remove);
    return new StoredFileList(kept).withExecutable(this::isExecutable);
  }

  public boolean isExecutable(String name) {
    return executable.filter(paths -> paths.contains(name)).isPresent();
  }

  /** Looks a path up as a blueprint or a script would write it. */
  public Optional<Digest> find(String path) {
    return nameOf(path).map(files::get);
  }

  Optional<String> nameOf(String path) {
    // macOS stores an accent apart from its letter.
    return Stream.of(path, Normalizer.normalize(path, Normalizer.Form.NFD))
        .flatMap(StoredFileList::spellings)
        .filter(files::containsKey)
        .findFirst();
  }

  /** The prefixes of namespaced imports that a path or a name begins with. */
  public static String prefixOf(String path) {
    return NAMESPACE.matcher(path).results().map(MatchResult::group).collect(Collectors.joining());
  }

  /**
   * What a path may mean, the likeliest first. An imported blueprint's namespace is part of its
   * files' names, and an imported file's is not, so any run of prefixes may have to go.
   */
  static Stream<String> spellings(String path) {
    List<Integer> cuts = new ArrayList<>(List.of(0));
    NAMESPACE.matcher(path).results().limit(MOST_PREFIXES).forEach(each -> cuts.add(each.end()));
    Stream.Builder<String> spellings = Stream.builder();
    for (int kept = cuts.size() - 1; kept >= 0; kept--) {
      for (int rest : cuts.subList(kept, cuts.size())) {
        spellings.add(path.substring(0, cuts.get(kept)) + normalize(path.substring(rest)));
      }
    }
    return spellings.build();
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

  /** Those in a folder, whose name ends in a slash, by their paths from there. */
  public StoredFileList below(String folder) {
    NavigableMap<String, Digest> inner = new TreeMap<>();
    files
        .subMap(folder, folder + Character.MAX_VALUE)
        .forEach((name, digest) -> inner.put(name.substring(folder.length()), digest));
    return new StoredFileList(inner).withExecutable(name -> isExecutable(folder + name));
  }
}
