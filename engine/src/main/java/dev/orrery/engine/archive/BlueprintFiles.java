package dev.orrery.engine.archive;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Stores the files that a blueprint's operations may ask for. */
public final class BlueprintFiles {
  private BlueprintFiles() {}

  /** Stores the bundle's files and the plan's scripts, and returns the digest of their list. */
  public static Digest store(Plan plan, Bundle bundle, Archive archive) {
    Map<String, Path> files = new TreeMap<>(bundle.files());
    // A script may lie beside the blueprint's folder, as in ../scripts/start.sh.
    scriptsOf(plan)
        .flatMap(FileList::spellings)
        .distinct()
        .forEach(
            script -> beside(bundle, script).ifPresent(file -> files.putIfAbsent(script, file)));
    NavigableMap<String, Digest> stored = new TreeMap<>();
    files.forEach((name, file) -> stored.put(name, archive.putFile(read(file))));
    return archive.put(new FileList(stored));
  }

  private static Stream<String> scriptsOf(Plan plan) {
    return plan.nodes().values().stream()
        .flatMap(BlueprintFiles::operationsOf)
        .flatMap(operations -> operations.values().stream())
        .flatMap(operation -> Stream.ofNullable(operation.inputs().get("script_path")))
        .map(script -> script.asWritten().display());
  }

  private static Stream<Map<String, Operation>> operationsOf(Node node) {
    return Stream.concat(
        Stream.of(node.operations()),
        node.relationships().stream()
            .flatMap(each -> Stream.of(each.sourceOperations(), each.targetOperations())));
  }

  private static Optional<Path> beside(Bundle bundle, String script) {
    try {
      return Optional.of(bundle.mainFile().resolveSibling(script)).filter(Files::isRegularFile);
    } catch (InvalidPathException notAFileName) {
      return Optional.empty();
    }
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Reason.INVALID,
          "cannot read %s (%s)".formatted(file, e.getClass().getSimpleName()),
          e);
    }
  }
}
