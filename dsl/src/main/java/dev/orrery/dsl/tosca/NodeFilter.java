package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A {@code node_filter}: conditions on a node's properties and on its capabilities'. */
record NodeFilter(Yaml filter, Types types, Values values) {
  /** A condition that only an input's value can decide. */
  record Pending(String input, Constraint constraint) {}

  /** Reports what is malformed, with the help of the wanted node type if there is one. */
  void check(Optional<Type> node, Mistakes mistakes) {
    check(filter, node, mistakes);
    for (Yaml.Entry capability : Nodes.listed(filter.get("capabilities"))) {
      check(
          capability.value(),
          node.flatMap(type -> capabilityOf(type, capability.name()))
              .or(() -> types.find(Section.CAPABILITY, capability.name())),
          mistakes);
    }
  }

  private void check(Yaml part, Optional<Type> owner, Mistakes mistakes) {
    for (Yaml.Entry property : Nodes.listed(part.get("properties"))) {
      Optional<Field> field =
          owner
              .map(type -> type.properties().get(property.name()))
              .map(values::flattened)
              .flatMap(Field::type)
              .map(type -> Field.ofType(type, property.span()));
      Clause.inFilter(property.value())
          .forEach(clause -> Clause.check(clause, field, values, mistakes));
    }
  }

  /** Why a node fails it, if it does. What depends on an input is left to {@code pending}. */
  Optional<String> objectionTo(Type node, Consumer<Pending> pending) {
    Optional<String> objection = objectionTo(filter, node, "", pending);
    for (Yaml.Entry capability : Nodes.listed(filter.get("capabilities"))) {
      objection =
          objection.or(
              () ->
                  capabilityOf(node, capability.name())
                      .map(
                          type ->
                              objectionTo(
                                  capability.value(), type, capability.name() + ".", pending))
                      .orElse(Optional.of("it has no capability '" + capability.name() + "'")));
    }
    return objection;
  }

  private Optional<String> objectionTo(
      Yaml part, Type owner, String place, Consumer<Pending> pending) {
    for (Yaml.Entry property : Nodes.listed(part.get("properties"))) {
      String label = "its " + place + property.name();
      Optional<Field> field =
          Optional.ofNullable(owner.properties().get(property.name())).map(values::flattened);
      Optional<Yaml> value = field.flatMap(Field::given);
      String type = field.flatMap(Field::type).orElse("");
      Yaml wanted = Versions.kept(property.value(), type);
      List<Yaml> clauses = Clause.inFilter(wanted);
      Optional<String> input =
          value
              .flatMap(Call::in)
              .filter(call -> call.function().equals("get_input"))
              .flatMap(call -> call.argument().text());
      if (value.isEmpty()) {
        return Optional.of(label + " is not set");
      } else if (value.get().toValue().equals(wanted.toValue())
          || clauses.stream()
              .allMatch(
                  each ->
                      Versions.kept(each.get("equal"), type)
                          .toValue()
                          .equals(value.get().toValue()))) {
        continue;
      } else if (clauses.stream().anyMatch(Call::isIn)
          || (input.isEmpty() && Call.isIn(value.get()))) {
        return Optional.of(label + " cannot be compared, since a function is involved");
      } else if (input.isPresent()) {
        Clause.constraints(clauses, type)
            .forEach(constraint -> pending.accept(new Pending(input.get(), constraint)));
        continue;
      }
      List<String> broken = Clause.broken(clauses, type, value.get().toValue());
      if (!broken.isEmpty()) {
        return Optional.of(
            "%s is %s, and %s".formatted(label, value.get().toValue().display(), broken.get(0)));
      }
    }
    return Optional.empty();
  }

  private Optional<Type> capabilityOf(Type node, String nameOrType) {
    Optional<String> type = types.find(Section.CAPABILITY, nameOrType).map(Type::name);
    return Optional.ofNullable(node.capabilities().get(nameOrType))
        .map(Type.Capability::type)
        .or(
            () ->
                node.capabilities().values().stream()
                    .map(Type.Capability::type)
                    .filter(each -> type.filter(each::is).isPresent())
                    .findFirst());
  }
}
