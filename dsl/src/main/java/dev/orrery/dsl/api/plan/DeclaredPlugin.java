package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where a blueprint says that a plugin's code is.
 *
 * @param folder the blueprint's own folder that holds it, ending in a slash
 * @param version a version or a range of them; empty for any
 */
public record DeclaredPlugin(
    Optional<String> folder, Optional<String> packageName, String version) {
  /** The field that the compiler adds to a declaration whose source it has found. */
  public static final String FOLDER = "folder";

  /** A plugin that the plan does not declare has no code. */
  public static DeclaredPlugin in(Plan plan, String name) {
    Value.Dict fields = plan.plugins().getOrDefault(name, Value.Dict.EMPTY);
    Function<String, Optional<String>> text =
        key -> fields.get(key).filter(Value::truthy).map(Value::display);
    return new DeclaredPlugin(
        text.apply(FOLDER), text.apply("package_name"), text.apply("package_version").orElse(""));
  }
}
