package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.cloudify.CloudifyFrontEnd;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.topology.Instantiation;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Compiles blueprints. It is immutable: each {@code with} method gives a changed copy. */
public final class BlueprintCompiler {
  private final Map<String, Path> importMap;

  /** A compiler that finds imports beside the importing file and in the built-in library. */
  public BlueprintCompiler() {
    this(Map.of());
  }

  private BlueprintCompiler(Map<String, Path> importMap) {
    this.importMap = importMap;
  }

  /** A copy that reads the given file wherever an import is written as that key. */
  public BlueprintCompiler withImportMap(Map<String, Path> importMap) {
    return new BlueprintCompiler(Map.copyOf(importMap));
  }

  /**
   * Compiles a blueprint with its imports. Diagnostics name files as {@code mainFile} leads to
   * them.
   */
  public Compilation<Plan> compile(Path mainFile) {
    Report report = new Report();
    return report.finish(CloudifyFrontEnd.compile(mainFile, importMap, report));
  }

  /**
   * Checks the inputs, folds static functions and makes the instances. It reads no file.
   *
   * @param newInstanceId gives a whole new id for an instance of the named node or scaling group.
   *     For one plan and one set of inputs it is always asked in the same order.
   */
  public static Compilation<Topology> instantiate(
      Plan plan, Value.Dict inputs, UnaryOperator<String> newInstanceId) {
    Report report = new Report();
    return report.finish(Instantiation.run(plan, inputs, newInstanceId, report));
  }
}
