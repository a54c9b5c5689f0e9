package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ConstraintCheck;
import dev.orrery.dsl.schema.ConstraintOperator;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.schema.ValueCompleter;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads declarations of properties and parameters. One with a mistake in it takes any value. */
final class ParameterDeclarations {
  private final Set<String> typeNames = new LinkedHashSet<>(PrimitiveTypes.NAMES);
  private final Map<String, Map<String, Parameter>> dataTypes;
  private final ExpressionReader expressions;
  private final DiagnosticReport report;

  ParameterDeclarations(
      Set<String> dataTypeNames,
      Map<String, Map<String, Parameter>> dataTypes,
      ExpressionReader expressions,
      DiagnosticReport report) {
    this.typeNames.addAll(dataTypeNames);
    this.dataTypes = dataTypes;
    this.expressions = expressions;
    this.report = report;
  }

  /** A type's properties, over its parent's. Their defaults may leave required fields open. */
  Map<String, Parameter> properties(Yaml own, Map<String, Parameter> inherited) {
    if (own.entries().isEmpty()) {
      return inherited;
    }
    Map<String, Parameter> all = new LinkedHashMap<>(inherited);
    for (Yaml.Entry entry : own.entries()) {
      Parameter bare = withoutDefault(entry);
      Optional<Expression> given = written(entry);
      if (bare.fields().isPresent() && entry.get("default").isNull()) {
        given = Optional.of(Expression.of(Value.Dict.EMPTY));
      }
      Optional<Expression> parents =
          Optional.ofNullable(inherited.get(entry.name()))
              .filter(parent -> parent.type().equals(bare.type()))
              .flatMap(Parameter::defaultValue);
      all.put(entry.name(), withDefault(bare, entry, given, parents, true));
    }
    return all;
  }

  /** Inputs, an operation's inputs or a workflow's parameters. Their defaults must be whole. */
  Map<String, Parameter> parameters(Yaml section) {
    Map<String, Parameter> all = new LinkedHashMap<>();
    for (Yaml.Entry entry : section.entries()) {
      Parameter bare = withoutDefault(entry);
      checkPresentation(entry, bare);
      all.put(entry.name(), withDefault(bare, entry, written(entry), Optional.empty(), false));
    }
    return all;
  }

  /** A blueprint's inputs, whose defaults are held to their constraints too. */
  Map<String, Parameter> inputs(Yaml section) {
    Map<String, Parameter> inputs = parameters(section);
    inputs.forEach(
        (name, input) -> {
          Yaml written = section.get(name).get("default");
          if (!written.isNull()) {
            String owner = "the default of '" + name + "'";
            ConstraintCheck.check(owner, input, input.defaultValue().orElseThrow()).stream()
                // Such a constraint does not make the blueprint wrong; instantiation refuses it.
                .filter(problem -> !problem.name().equals(ConstraintCheck.UNSUPPORTED))
                .forEach(problem -> report.add(problem.at(Optional.of(written.span()))));
          }
        });
    return inputs;
  }

  private Optional<Expression> written(Yaml.Entry entry) {
    return entry.value().names().contains("default")
        ? Optional.of(expressions.of(entry.get("default")))
        : Optional.empty();
  }

  private Parameter withoutDefault(Yaml.Entry entry) {
    Optional<String> type =
        UnknownNameError.check(entry.get("type"), "type", 103, typeNames, report);
    return new Parameter(
        type.filter(name -> PrimitiveTypes.NAMES.contains(name) || dataTypes.containsKey(name)),
        itemType(entry),
        type.map(dataTypes::get),
        Optional.empty(),
        entry.get("required").bool().orElse(true),
        entry.get("constraints").items().stream()
            .flatMap(each -> constraint(each).stream())
            .toList(),
        new Parameter.Presentation(
            entry.get("description").text(),
            entry.get("display_label").text(),
            entry.get("hidden").bool().orElse(false),
            entry.get("display").toDict()));
  }

  private Parameter withDefault(
      Parameter bare,
      Yaml.Entry entry,
      Optional<Expression> given,
      Optional<Expression> inherited,
      boolean mayBePartial) {
    List<Diagnostic> problems = new ArrayList<>();
    ValueCompleter completer =
        new ValueCompleter(
            "the default of '" + entry.name() + "'",
            mayBePartial,
            (path, problem) ->
                problems.add(
                    ExpressionReader.locate(problem, entry.span(), entry.get("default"), path)));
    Optional<Expression> complete =
        given.map(
            value ->
                value.equals(Expression.of(Value.none()))
                    ? value
                    : completer.value(bare, value, inherited));
    problems.forEach(report::add);
    return problems.isEmpty()
        ? bare.withDefault(complete)
        : new Parameter(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            given,
            false,
            List.of(),
            bare.presentation());
  }

  private Optional<String> itemType(Yaml.Entry entry) {
    Yaml itemType = entry.get("item_type");
    if (!itemType.isNull() && !entry.get("type").isText("list")) {
      report.add(
          Diagnostic.error("misplaced-item-type", itemType.span(), "only a list has an item_type")
              .withCode(218)
              .withHint("add 'type: list'"));
      return Optional.empty();
    }
    return UnknownNameError.check(itemType, "primitive type", 217, PrimitiveTypes.NAMES, report);
  }

  private Optional<Constraint> constraint(Yaml written) {
    List<Yaml.Entry> operators =
        written.entries().stream().filter(entry -> !entry.name().equals("error_message")).toList();
    if (operators.size() != 1) {
      if (!written.isNull()) {
        report.add(
            Diagnostic.error(
                    "invalid-constraint", written.span(), "a constraint has exactly one operator")
                .withCode(103)
                .withHint("give each operator its own '- '"));
      }
      return Optional.empty();
    }
    Yaml.Entry only = operators.get(0);
    Yaml name = YamlNodes.text(only.name(), only.span());
    Optional<ConstraintOperator> operator =
        UnknownNameError.check(name, "constraint", 103, ConstraintOperator.names(), report)
            .flatMap(ConstraintOperator::named);
    Optional<String> expected =
        operator
            .filter(known -> ExpressionReader.callIn(only.value()).isEmpty())
            .flatMap(known -> known.expectedInsteadOf(only.value().toValue()));
    if (expected.isPresent()) {
      String message = "'" + only.name() + "' takes " + expected.get();
      report.add(
          Diagnostic.error("invalid-constraint", only.value().span(), message).withCode(212));
      return Optional.empty();
    }
    Optional<String> message = written.get("error_message").text();
    return operator.map(known -> new Constraint(only.name(), only.value().toValue(), message));
  }

  private void checkPresentation(Yaml.Entry entry, Parameter parameter) {
    if (parameter.hidden() && parameter.required() && !entry.value().names().contains("default")) {
      String message = "'" + entry.name() + "' is hidden and required, so it needs a default";
      report.add(
          Diagnostic.error("hidden-without-default", entry.span(), message)
              .withCode(215)
              .withHint("add one, or 'required: false'"));
    }
    if (!entry.get("display").isNull() && !entry.get("type").isText("textarea")) {
      String message = "only a textarea has a 'display'";
      report.add(
          Diagnostic.error("misplaced-display", entry.get("display").span(), message)
              .withCode(216)
              .withHint("add 'type: textarea'"));
    }
  }
}
