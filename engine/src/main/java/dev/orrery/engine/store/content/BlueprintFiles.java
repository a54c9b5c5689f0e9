package dev.orrery.engine.store.content;

import dev.orrery.api.Digest;
import dev.orrery.api.PluginInfo;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Stores the files that a blueprint's operations may ask for. */
public final class BlueprintFiles {
  private BlueprintFiles() {}

  /**
   * Stores the bundle's files, the plan's scripts and all that was imported, and returns the digest
   * of their list. An imported blueprint's files have its namespace before their paths.
   */
  public static Digest store(CompiledBundle compiled, ContentStore contents) {
    Map<String, Path> files = onDisk(compiled);
    Map<String, Supplier<byte[]>> resources = new TreeMap<>();
    files.forEach((name, file) -> resources.put(name, FileContent.of(file)));
    Sources sources = compiled.compiled().sources();
    for (Map.Entry<String, String> namespace : sources.namespaces().entrySet()) {
      Objects.requireNonNull(sources.blueprints().get(namespace.getValue()))
          .resources()
          .forEach((name, content) -> resources.put(namespace.getKey() + name, content));
    }
    return StoredSources.write(new UploadedBlueprint(sources, resources), contents);
  }

  /** The bundle's files and the plan's scripts, by their paths. */
  public static Map<String, Path> onDisk(CompiledBundle compiled) {
    Bundle bundle = compiled.bundle();
    Map<String, Path> files = new TreeMap<>(bundle.files());
    // A script may lie beside the blueprint's folder, as in ../scripts/start.sh.
    compiled.plan().nodes().values().stream()
        .flatMap(BlueprintFiles::scriptsOf)
        .flatMap(StoredFileList::spellings)
        .distinct()
        .forEach(
            script -> bundle.fileAt(script).ifPresent(file -> files.putIfAbsent(script, file)));
    return files;
  }

  /** The blueprint whose files a stored list names. */
  public static UploadedBlueprint load(Digest list, ContentStore contents) {
    return StoredSources.read(list, contents);
  }

  /** The same for an installed plugin. */
  public static InstalledPlugin load(PluginInfo plugin, ContentStore contents) {
    return new InstalledPlugin(
        plugin.name(), plugin.version(), contents.contents(contents.files(plugin.files())));
  }

  static Stream<String> scriptsOf(Node node) {
    return operationsOf(node)
        .flatMap(operations -> operations.values().stream())
        .flatMap(operation -> operation.files().stream());
  }

  private static Stream<Map<String, Operation>> operationsOf(Node node) {
    return Stream.concat(
        Stream.of(node.operations()),
        node.relationships().stream()
            .flatMap(each -> Stream.of(each.sourceOperations(), each.targetOperations())));
  }
}
