package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.tosca.types.ConstraintClause;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.tosca.types.VersionValues;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The inputs of a topology or a workflow, as the parameters of every dialect. */
record InputParameters(ValueCheck values, FunctionTranslator functions) {
  /** A data type may hold itself, and a parameter is written out whole. */
  private static final int DEEPEST = 4;

  Map<String, Parameter> of(Yaml definitions, Function<String, List<Constraint>> more) {
    Map<String, Parameter> all = new LinkedHashMap<>();
    for (Yaml.Entry entry : definitions.entries()) {
      FieldDefinition field = FieldDefinition.definedBy(entry);
      values.checkDefinition(field, "the input '" + entry.name() + "'");
      all.put(entry.name(), of(field, more.apply(entry.name()), 0));
    }
    return all;
  }

  Parameter optional(FieldDefinition field) {
    return of(
        field.value().isPresent() ? field : field.holding(Yaml.nothing(field.span())),
        List.of(),
        0);
  }

  private Parameter of(FieldDefinition declared, List<Constraint> more, int depth) {
    FieldDefinition field = values.flattened(declared);
    Optional<Map<String, Parameter>> fields =
        values.structureOf(field).filter(any -> depth < DEEPEST).map(type -> fieldsOf(type, depth));
    List<Constraint> own =
        Stream.concat(
                ConstraintClause.constraints(field.constraints(), field.type().orElse("")).stream(),
                more.stream())
            .toList();
    // A parameter's constraints are on its items, if it names their type.
    Optional<FieldDefinition> items =
        field
            .entries()
            .filter(any -> own.isEmpty() && field.type().equals(Optional.of("list")))
            .map(values::flattened);
    Optional<Yaml> given = field.given().map(value -> VersionValues.kept(value, field, values));
    return new Parameter(
        fields.isPresent() ? field.type() : values.sharedType(field),
        items.flatMap(each -> values.sharedType(each)),
        fields,
        given.map(value -> functions.of(value, FunctionScope.TOPOLOGY)),
        field.required() && (field.value().isEmpty() || field.given().isPresent()),
        items
            .map(each -> ConstraintClause.constraints(each.constraints(), each.type().orElse("")))
            .orElse(own),
        new Parameter.Presentation(field.description(), Optional.empty(), false, Value.Dict.EMPTY));
  }

  private Map<String, Parameter> fieldsOf(ToscaType type, int depth) {
    Map<String, Parameter> fields = new LinkedHashMap<>();
    type.properties().forEach((name, each) -> fields.put(name, of(each, List.of(), depth + 1)));
    return fields;
  }
}
