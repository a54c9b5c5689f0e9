package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.Optional;

/** Keeps the zero of a version such as {@code 3.10}, which YAML reads as the number 3.1. */
public final class VersionValues {
  private VersionValues() {}

  /** The value, or each item of a list, as it was written, if the type is {@code version}. */
  public static Yaml kept(Yaml value, String type) {
    if (!type.equals("version")) {
      return value;
    } else if (value instanceof Yaml.Scalar scalar && scalar.value() instanceof Value.Real number) {
      return scalar
          .written()
          .filter(text -> !text.equals(number.display()))
          .map(text -> YamlNodes.text(text, value.span()))
          .orElse(value);
    }
    return value.mapItems(item -> kept(item, type));
  }

  /** The same, for each version that the field has at any depth. */
  public static Yaml kept(Yaml value, FieldDefinition field, ValueCheck values) {
    if (FunctionCall.in(value).isPresent()) {
      return value;
    }
    FieldDefinition flat = values.flattened(field);
    return kept(value, flat.type().orElse(""))
        .mapItems(item -> kept(item, flat.entries(), values))
        .mapEntries(
            entry ->
                entry.withValue(kept(entry.value(), values.partOf(flat, entry.name()), values)));
  }

  private static Yaml kept(Yaml part, Optional<FieldDefinition> field, ValueCheck values) {
    return field.map(each -> kept(part, each, values)).orElse(part);
  }
}
