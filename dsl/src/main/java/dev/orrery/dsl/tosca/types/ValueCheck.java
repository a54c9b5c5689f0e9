package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.SpellingSuggestions;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.schema.ValueCompleter;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Checks values against their fields, and fills in the defaults of data types. */
public final class ValueCheck {
  private static final int DEEPEST = 100;
  private static final int MOST_DEFAULTS = 1_000_000;

  private final TypeRegistry types;
  private final DiagnosticReport report;
  private final Set<Span> blamed = new HashSet<>();
  private int depth;
  private int defaults;

  public ValueCheck(TypeRegistry types, DiagnosticReport report) {
    this.types = types;
    this.report = report;
  }

  /** The field, with what its data type says as well, if that derives from a primitive. */
  public FieldDefinition flattened(FieldDefinition field) {
    return field
        .type()
        .flatMap(name -> types.find(TypeSection.DATA, name))
        .flatMap(ToscaType::primitive)
        .map(field::over)
        .orElse(field);
  }

  /** Its data type, if that has properties and is no primitive. */
  public Optional<ToscaType> structureOf(FieldDefinition field) {
    return flattened(field).type().flatMap(name -> types.find(TypeSection.DATA, name));
  }

  /** What the checks of every dialect call a field's type. */
  public Optional<String> sharedType(FieldDefinition field) {
    return flattened(field)
        .type()
        .map(name -> name.equals("map") || structureOf(field).isPresent() ? "dict" : name);
  }

  /** What is declared for the part under this key or index. */
  public Optional<FieldDefinition> partOf(FieldDefinition field, String key) {
    return structureOf(field)
        .map(type -> type.properties().get(key))
        .or(() -> flattened(field).entries());
  }

  public void checkDefinition(FieldDefinition field, String label) {
    Optional<String> type = flattened(field).type();
    FieldDefinition bare =
        type.map(name -> FieldDefinition.ofType(name, field.span()))
            .orElse(FieldDefinition.any(field.span()));
    field
        .constraints()
        .forEach(clause -> ConstraintClause.check(clause, Optional.of(bare), this, report));
    Stream.concat(field.entries().stream(), field.keys().stream())
        .forEach(schema -> checkDefinition(schema, label));
    field.given().ifPresent(value -> complete(value, field, "the default of " + label, false));
  }

  void checkNarrowing(Yaml.Entry definition, String inherited) {
    Optional<String> stated = definition.get("type").text().filter(name -> !name.equals(inherited));
    Optional<ToscaType> type = stated.flatMap(name -> types.find(TypeSection.DATA, name));
    Optional<String> primitive = type.flatMap(ToscaType::primitive).flatMap(FieldDefinition::type);
    boolean derives = type.filter(each -> each.is(inherited)).isPresent();
    if (stated.isPresent() && !derives && !primitive.equals(Optional.of(inherited))) {
      report.error(
          "invalid-override",
          definition.get("type").span(),
          "'%s' inherits the type %s, and %s does not derive from it",
          definition.name(),
          inherited,
          stated.get());
    }
  }

  /**
   * The declared fields, each holding its given value or its default, checked and completed.
   *
   * @param heading where a missing one is blamed; none if they may all be missing
   */
  public Map<String, FieldDefinition> assign(
      Map<String, FieldDefinition> declared,
      Yaml given,
      String owner,
      String noun,
      Optional<Span> heading) {
    Set<String> misspelt = new HashSet<>();
    for (Yaml.Entry entry : given.entries()) {
      if (!declared.containsKey(entry.name())) {
        report.lacks(owner, noun, entry.key(), declared.keySet());
        SpellingSuggestions.closest(entry.name(), declared.keySet()).ifPresent(misspelt::add);
      }
    }
    Map<String, FieldDefinition> assigned = new LinkedHashMap<>(declared);
    declared.forEach(
        (name, field) -> {
          Optional<Yaml> value = given.get(name).given().or(field::given);
          // A type's default may leave fields to the templates. What a template says must be whole.
          boolean whole = heading.isPresent() || (depth == 0 && !given.get(name).isNull());
          if (value.isPresent()) {
            String label = "the %s '%s' of %s".formatted(noun, name, owner);
            assigned.put(name, field.holding(complete(value.get(), field, label, whole)));
          } else if (field.required()
              && field.value().isEmpty()
              && heading.isPresent()
              && !misspelt.contains(name)) {
            String message = "%s needs a value for the %s '%s'".formatted(owner, noun, name);
            report.add(
                Diagnostic.error("missing-" + noun, heading.get(), message)
                    .withHint("it is required, and has no default"));
          }
        });
    return assigned;
  }

  /**
   * The value with its data types' defaults. A call passes as any type.
   *
   * @param whole whether it must have every required field
   */
  public Yaml complete(Yaml written, FieldDefinition declared, String label, boolean whole) {
    FieldDefinition field = flattened(declared);
    Yaml value = VersionValues.kept(written, field.type().orElse(""));
    if (FunctionCall.in(value).isPresent()
        || field.type().isEmpty()
        || (value.isNull() && depth > 0)) {
      return value;
    } else if (depth >= DEEPEST || ++defaults > MOST_DEFAULTS) {
      report.error(
          "too-large", value.span(), "with the defaults of its data types, this value never ends");
      defaults = MOST_DEFAULTS;
      return value;
    }
    Optional<ToscaType> structure = structureOf(field);
    Optional<String> mismatch = mismatch(structure.isPresent() ? "map" : field.type().get(), value);
    if (mismatch.isPresent()) {
      Diagnostic wrong =
          Diagnostic.error(ValueCompleter.WRONG_TYPE, value.span(), label + " " + mismatch.get());
      // A wrong default is met again in every template that has it.
      if (!blamed.add(value.span())) {
        return value;
      }
      report.add(
          field.type().get().equals("string") && value instanceof Yaml.Scalar
              ? wrong.withHint("put it in quotes")
              : wrong);
      return value;
    }
    depth++;
    Yaml complete =
        structure
            .map(type -> withFields(value, type, label, whole))
            .orElseGet(() -> withEntries(value, field, label, whole));
    depth--;
    if (!FunctionCall.isIn(value)) {
      ConstraintClause.broken(field.constraints(), field.type().get(), value.toValue()).stream()
          .limit(1)
          .filter(any -> blamed.add(value.span()))
          .forEach(
              demand -> report.error("broken-constraint", value.span(), "%s %s", label, demand));
    }
    return complete;
  }

  private Yaml withFields(Yaml value, ToscaType type, String label, boolean whole) {
    List<Yaml.Entry> entries = new ArrayList<>();
    Optional<Span> heading = Optional.of(value.span()).filter(any -> whole);
    assign(type.properties(), value, label, "property", heading)
        .forEach(
            (name, field) ->
                field.given().ifPresent(it -> entries.add(Yaml.Entry.of(name, it.span(), it))));
    return Yaml.Mapping.of(entries, value.span());
  }

  private Yaml withEntries(Yaml value, FieldDefinition field, String label, boolean whole) {
    for (Yaml.Entry entry : value.entries()) {
      field.keys().ifPresent(schema -> complete(entry.key(), schema, "a key of " + label, whole));
    }
    if (field.entries().isEmpty()) {
      return value;
    }
    BiFunction<Yaml, String, Yaml> part =
        (each, name) -> complete(each, field.entries().get(), name + label, whole);
    return value
        .mapItems(item -> part.apply(item, "an item of "))
        .mapEntries(
            entry -> entry.withValue(part.apply(entry.value(), "'" + entry.name() + "' in ")));
  }

  private static Optional<String> mismatch(String type, Yaml value) {
    Expression literal = Expression.of(value.toValue());
    String shared = type.equals("map") ? "dict" : type;
    boolean fits =
        switch (type) {
          case "string", "null" -> value.kind().equals(type);
          case "range" -> isRange(value);
          default -> PrimitiveTypes.fits(shared, literal);
        };
    return Optional.of(
            type.equals("range")
                ? "must be a range: [least, most]"
                : PrimitiveTypes.mismatch(shared, literal))
        .filter(any -> !fits);
  }

  private static boolean isRange(Yaml value) {
    List<Value> ends = value.items().stream().map(Yaml::toValue).toList();
    return ends.size() == 2
        && (FunctionCall.isIn(value)
            || (ends.get(0) instanceof Value.Int least
                && (ends.get(1).equals(Value.of("UNBOUNDED"))
                    || (ends.get(1) instanceof Value.Int most
                        && least.value().compareTo(most.value()) <= 0))));
  }
}
