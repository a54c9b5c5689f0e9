package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.ConstraintCheck;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.syntax.YamlNodes;
import dev.orrery.dsl.tosca.types.ConstraintClause;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A step's filter or a workflow's precondition, as the workflow reads it for one node. */
record StepConditions(EntityResolver entities, FunctionTranslator functions, ValueCheck values) {
  /**
   * A dict of {@code all}, {@code any} or {@code none}, or of a value, its type and its
   * constraints.
   */
  Value of(Yaml clauses, FunctionScope scope) {
    return joined("all", parts(clauses, scope));
  }

  private List<Value> parts(Yaml clauses, FunctionScope scope) {
    return Stream.concat(clauses.entries().stream(), YamlNodes.listed(clauses).stream())
        .map(entry -> of(entry, scope))
        .toList();
  }

  private Value of(Yaml.Entry clause, FunctionScope scope) {
    return switch (clause.name()) {
      case "and", "assert" -> of(clause.value(), scope);
      case "or" -> joined("any", parts(clause.value(), scope));
      case "not" -> joined("none", parts(clause.value(), scope));
      default -> assertion(clause, scope);
    };
  }

  private Value assertion(Yaml.Entry clause, FunctionScope scope) {
    Optional<EntityResolver.Found> found =
        entities.field(
            entities.named(YamlNodes.text("SELF", clause.span()), scope),
            List.of(clause.key()),
            true);
    if (found.isEmpty()) {
      return joined("all", List.of());
    }
    String type = values.flattened(found.get().field()).type().orElse("");
    List<Yaml> clauses = ConstraintClause.inFilter(clause.value());
    clauses.forEach(
        each ->
            ConstraintClause.check(
                each,
                Optional.of(FieldDefinition.ofType(type, clause.span()))
                    .filter(any -> !type.isEmpty()),
                values,
                entities.report()));
    if (FunctionCall.isIn(clause.value())) {
      entities
          .report()
          .error(
              ConstraintCheck.UNSUPPORTED,
              clause.span(),
              "a function in a condition is not supported");
    }
    List<Value> constraints =
        ConstraintClause.constraints(clauses, type).stream()
            .<Value>map(
                each ->
                    Value.Dict.EMPTY
                        .with("operator", Value.of(each.operator()))
                        .with(
                            "argument",
                            clause.name().equals("state")
                                ? ownStates(each.argument())
                                : each.argument()))
            .toList();
    return Value.Dict.EMPTY
        .with("attribute", Value.of(clause.name()))
        .with(
            "value",
            functions
                .attribute(found.get().entity(), clause.name(), List.of(), clause.span())
                .asWritten())
        .with("type", Value.of(type))
        .with("constraints", new Value.Items(constraints));
  }

  /** TOSCA's {@code initial} is the engine's {@code uninitialized}. */
  static Value ownStates(Value states) {
    return Sensitives.mapLeaves(
        states, state -> state.equals(Value.of("initial")) ? Value.of("uninitialized") : state);
  }

  private static Value joined(String how, List<Value> parts) {
    return Value.Dict.EMPTY.with(how, new Value.Items(parts));
  }
}
