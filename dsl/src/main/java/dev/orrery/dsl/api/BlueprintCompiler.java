package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Compiles blueprints. It is immutable: each {@code with} method gives a changed copy. */
@SuppressWarnings("DoNotCallSuggester")
public final class BlueprintCompiler {
  /** A copy that reads the given file wherever an import is written as that key. */
  public BlueprintCompiler withImportMap(Map<String, Path> importMap) {
    throw new UnsupportedOperationException("the compiler has no passes yet");
  }

  /** Compiles a blueprint with its imports. */
  public Compilation<Plan> compile(Path mainFile) {
    throw new UnsupportedOperationException("the compiler has no passes yet");
  }

  /** Checks the inputs, folds static functions and makes the instances. */
  public static Compilation<Topology> instantiate(
      Plan plan, Value.Dict inputs, UnaryOperator<String> newInstanceId) {
    throw new UnsupportedOperationException("the compiler has no passes yet");
  }
}
