package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A property, attribute, input or schema, with all that it inherits.
 *
 * @param span where it was last defined
 * @param value its default, or what a template has assigned. A null one lets it stay unset
 * @param entries the schema of a list's or a map's values
 */
public record FieldDefinition(
    Span span,
    Optional<String> type,
    boolean required,
    Optional<Yaml> value,
    List<Yaml> constraints,
    Optional<FieldDefinition> entries,
    Optional<FieldDefinition> keys,
    Optional<String> description) {

  /** One that takes any value. */
  public static FieldDefinition any(Span span) {
    return new FieldDefinition(
        span,
        Optional.empty(),
        true,
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  /** The one that an entry defines, with nothing inherited. */
  public static FieldDefinition definedBy(Yaml.Entry entry) {
    return any(entry.span()).refined(entry.value(), entry.span());
  }

  public static FieldDefinition ofType(String type, Span span) {
    return any(span).refined(YamlNodes.under("type", YamlNodes.text(type, span)), span);
  }

  /** This, under what a definition says. Constraints add up. */
  public FieldDefinition refined(Yaml definition, Span at) {
    Optional<Yaml> given =
        Stream.of("value", "default")
            .filter(definition.names()::contains)
            .findFirst()
            .map(definition::get);
    return new FieldDefinition(
        at,
        definition.get("type").text().or(() -> type),
        definition.get("required").bool().orElse(required),
        given.or(() -> value),
        Stream.concat(constraints.stream(), definition.get("constraints").items().stream())
            .toList(),
        schema(entries, definition.get("entry_schema")),
        schema(keys, definition.get("key_schema")),
        definition.get("description").text().or(() -> description));
  }

  private static Optional<FieldDefinition> schema(
      Optional<FieldDefinition> inherited, Yaml definition) {
    return definition.isNull()
        ? inherited
        : Optional.of(
            inherited.orElse(any(definition.span())).refined(definition, definition.span()));
  }

  /** This, with the primitive type that its data type derives from, and what that type asks. */
  FieldDefinition over(FieldDefinition base) {
    List<Yaml> both = Stream.concat(base.constraints.stream(), constraints.stream()).toList();
    return new FieldDefinition(
        span,
        base.type,
        required,
        value,
        both,
        entries.or(base::entries),
        keys.or(base::keys),
        description);
  }

  public FieldDefinition holding(Yaml other) {
    return new FieldDefinition(
        span, type, required, Optional.of(other), constraints, entries, keys, description);
  }

  /** Its value, unless it is unset. */
  public Optional<Yaml> given() {
    return value.flatMap(Yaml::given);
  }
}
