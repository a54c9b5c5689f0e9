package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.tosca.types.ConstraintClause;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.TypeRegistry;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.tosca.types.VersionValues;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A {@code node_filter}: conditions on a node's properties and on its capabilities'. */
public record NodeFilter(Yaml filter, TypeRegistry types, ValueCheck values) {
  /** A condition that only an input's value can decide. */
  record Pending(String input, Constraint constraint) {
    Pending because(String why) {
      return new Pending(
          input, new Constraint(constraint.operator(), constraint.argument(), Optional.of(why)));
    }
  }

  /** Reports what is malformed, with the help of the wanted node type if there is one. */
  public void check(Optional<ToscaType> node, DiagnosticReport report) {
    check(filter, node, report);
    for (Yaml.Entry capability : YamlNodes.listed(filter.get("capabilities"))) {
      check(
          capability.value(),
          node.flatMap(type -> capabilityOf(type, capability.name()))
              .or(() -> types.find(TypeSection.CAPABILITY, capability.name())),
          report);
    }
  }

  private void check(Yaml part, Optional<ToscaType> owner, DiagnosticReport report) {
    for (Yaml.Entry property : YamlNodes.listed(part.get("properties"))) {
      Optional<FieldDefinition> field =
          owner
              .map(type -> type.properties().get(property.name()))
              .map(values::flattened)
              .flatMap(FieldDefinition::type)
              .map(type -> FieldDefinition.ofType(type, property.span()));
      ConstraintClause.inFilter(property.value())
          .forEach(clause -> ConstraintClause.check(clause, field, values, report));
    }
  }

  /** Why a node fails it, if it does. What depends on an input is left to {@code pending}. */
  Optional<String> objectionTo(ToscaType node, Consumer<Pending> pending) {
    Optional<String> objection = objectionTo(filter, node, "", pending);
    for (Yaml.Entry capability : YamlNodes.listed(filter.get("capabilities"))) {
      String name = capability.name();
      if (objection.isEmpty()) {
        objection =
            capabilityOf(node, name)
                .map(type -> objectionTo(capability.value(), type, name + ".", pending))
                .orElse(Optional.of("it has no capability '" + name + "'"));
      }
    }
    return objection;
  }

  private Optional<String> objectionTo(
      Yaml part, ToscaType owner, String place, Consumer<Pending> pending) {
    for (Yaml.Entry property : YamlNodes.listed(part.get("properties"))) {
      String label = "its " + place + property.name();
      Optional<FieldDefinition> field =
          Optional.ofNullable(owner.properties().get(property.name())).map(values::flattened);
      Optional<Yaml> value = field.flatMap(FieldDefinition::given);
      String type = field.flatMap(FieldDefinition::type).orElse("");
      Yaml wanted = VersionValues.kept(property.value(), type);
      List<Yaml> clauses = ConstraintClause.inFilter(wanted);
      Optional<String> input =
          value
              .flatMap(FunctionCall::in)
              .filter(call -> call.function().equals("get_input"))
              .flatMap(call -> call.argument().text());
      Predicate<Yaml> isValue = other -> other.toValue().equals(value.orElseThrow().toValue());
      if (value.isEmpty()) {
        return Optional.of(label + " is not set");
      } else if (isValue.test(wanted)
          || clauses.stream()
              .map(each -> VersionValues.kept(each.get("equal"), type))
              .allMatch(isValue)) {
        continue;
      } else if (clauses.stream().anyMatch(FunctionCall::isIn)
          || (input.isEmpty() && FunctionCall.isIn(value.get()))) {
        return Optional.of(label + " cannot be compared, since a function is involved");
      } else if (input.isPresent()) {
        ConstraintClause.constraints(clauses, type)
            .forEach(constraint -> pending.accept(new Pending(input.get(), constraint)));
        continue;
      }
      List<String> broken = ConstraintClause.broken(clauses, type, value.get().toValue());
      if (!broken.isEmpty()) {
        return Optional.of(
            "%s is %s, and %s".formatted(label, value.get().display(), broken.get(0)));
      }
    }
    return Optional.empty();
  }

  private Optional<ToscaType> capabilityOf(ToscaType node, String nameOrType) {
    Optional<String> type = types.find(TypeSection.CAPABILITY, nameOrType).map(ToscaType::name);
    Stream<ToscaType.Capability> ofType =
        node.capabilities().values().stream()
            .filter(each -> type.filter(each.type()::is).isPresent());
    return Stream.concat(Stream.ofNullable(node.capabilities().get(nameOrType)), ofType)
        .map(ToscaType.Capability::type)
        .findFirst();
  }
}
