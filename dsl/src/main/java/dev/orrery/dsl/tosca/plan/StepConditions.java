package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Assertion;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Compound;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Condition;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Quantifier;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ConstraintCheck;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.types.ConstraintClause;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a step's filter or a workflow's precondition for one node. */
record StepConditions(
    EntityResolver entities,
    FunctionTranslator functions,
    ValueCheck values,
    DiagnosticReport report) {
  Condition of(Yaml clauses, FunctionScope scope) {
    return new Compound(Quantifier.ALL, parts(clauses, scope));
  }

  private List<Condition> parts(Yaml clauses, FunctionScope scope) {
    return Stream.concat(clauses.entries().stream(), YamlNodes.listed(clauses).stream())
        .map(entry -> of(entry, scope))
        .toList();
  }

  private Condition of(Yaml.Entry clause, FunctionScope scope) {
    return switch (clause.name()) {
      case "and", "assert" -> of(clause.value(), scope);
      case "or" -> new Compound(Quantifier.ANY, parts(clause.value(), scope));
      case "not" -> new Compound(Quantifier.NONE, parts(clause.value(), scope));
      default -> assertion(clause, scope);
    };
  }

  private Condition assertion(Yaml.Entry clause, FunctionScope scope) {
    String name = clause.name();
    Span span = clause.span();
    Optional<EntityResolver.Found> found =
        entities.field(entities.self(span, scope), List.of(clause.key()), true);
    if (found.isEmpty()) {
      return new Compound(Quantifier.ALL, List.of());
    }
    Optional<String> type = values.flattened(found.get().field()).type();
    Optional<FieldDefinition> field = type.map(each -> FieldDefinition.ofType(each, span));
    List<Yaml> clauses = ConstraintClause.inFilter(clause.value());
    clauses.forEach(each -> ConstraintClause.check(each, field, values, report));
    if (FunctionCall.isIn(clause.value())) {
      report.error(ConstraintCheck.UNSUPPORTED, span, "a function in a condition is not supported");
    }
    List<Constraint> constraints =
        ConstraintClause.constraints(clauses, type.orElse("")).stream()
            .map(
                each -> name.equals("state") ? each.withArgument(ownStates(each.argument())) : each)
            .toList();
    Value read = functions.attribute(found.get().entity(), name, List.of(), span).asWritten();
    return new Assertion(name, read, type.orElse(""), constraints);
  }

  /** TOSCA's {@code initial} is the engine's {@code uninitialized}. */
  static Value ownStates(Value states) {
    return Sensitives.mapLeaves(
        states, state -> state.equals(Value.of("initial")) ? Value.of("uninitialized") : state);
  }
}
