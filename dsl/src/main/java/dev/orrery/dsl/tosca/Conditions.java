package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.Constraints;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A step's filter or a workflow's precondition, as the workflow reads it for one node. */
record Conditions(Entities entities, Functions functions, Values values) {
  /**
   * A dict of {@code all}, {@code any} or {@code none}, or of a value, its type and its
   * constraints.
   */
  Value of(Yaml clauses, Where where) {
    return joined("all", parts(clauses, where));
  }

  private List<Value> parts(Yaml clauses, Where where) {
    return Stream.concat(clauses.entries().stream(), Nodes.listed(clauses).stream())
        .map(entry -> of(entry, where))
        .toList();
  }

  private Value of(Yaml.Entry clause, Where where) {
    return switch (clause.name()) {
      case "and", "assert" -> of(clause.value(), where);
      case "or" -> joined("any", parts(clause.value(), where));
      case "not" -> joined("none", parts(clause.value(), where));
      default -> assertion(clause, where);
    };
  }

  private Value assertion(Yaml.Entry clause, Where where) {
    Optional<Entities.Found> found =
        entities.field(
            entities.named(Nodes.text("SELF", clause.span()), where), List.of(clause.key()), true);
    if (found.isEmpty()) {
      return joined("all", List.of());
    }
    String type = values.flattened(found.get().field()).type().orElse("");
    List<Yaml> clauses = Clause.inFilter(clause.value());
    clauses.forEach(
        each ->
            Clause.check(
                each,
                Optional.of(Field.ofType(type, clause.span())).filter(any -> !type.isEmpty()),
                values,
                entities.mistakes()));
    if (Call.isIn(clause.value())) {
      entities
          .mistakes()
          .error(
              Constraints.UNSUPPORTED, clause.span(), "a function in a condition is not supported");
    }
    List<Value> constraints =
        Clause.constraints(clauses, type).stream()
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
