package dev.orrery.engine.store.content;

import dev.orrery.api.update.ChangeKind;
import dev.orrery.api.update.FileChange;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Compares the files of two blueprints. */
public final class FileChanges {

  private FileChanges() {}

  /** In the order of their paths. {@code plan} is the one that {@code after} belongs to. */
  public static List<FileChange> between(StoredFileList before, StoredFileList after, Plan plan) {
    Map<String, Set<String>> runBy = new HashMap<>();
    for (Node node : plan.nodes().values()) {
      BlueprintFiles.scriptsOf(node)
          .flatMap(it -> StoredFileList.spellings(it).filter(after.files()::containsKey).limit(1))
          .forEach(
              path -> runBy.computeIfAbsent(path, any -> new LinkedHashSet<>()).add(node.id()));
    }
    List<FileChange> changes = new ArrayList<>();
    for (String path : pathsIn(before, after)) {
      List<String> nodes = List.copyOf(runBy.getOrDefault(path, Set.of()));
      ChangeKind.between(
              Optional.ofNullable(before.files().get(path)),
              Optional.ofNullable(after.files().get(path)))
          .ifPresent(kind -> changes.add(new FileChange(kind, path, nodes)));
    }
    return List.copyOf(changes);
  }

  /** The users' own files of either list, in order. */
  public static Set<String> pathsIn(StoredFileList one, StoredFileList other) {
    Set<String> paths = new TreeSet<>(one.files().keySet());
    paths.addAll(other.files().keySet());
    paths.removeIf(path -> path.startsWith(StoredSources.FOLDER));
    return paths;
  }
}
