package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.RequirementMatch;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A node or a relationship, as a function finds it.
 *
 * @param reference what the plan's functions call the node that holds its values
 * @param path where among that node's values its own stand
 */
record FunctionEntity(
    String reference, List<String> path, ToscaType type, EntityTemplate node, String label) {
  static FunctionEntity of(EntityTemplate node, String reference) {
    return new FunctionEntity(
        reference, List.of(), node.type(), node, "the node '" + node.name() + "'");
  }

  /** Where a capability's values stand among its node's. */
  static String keyOf(String capability) {
    return "capabilities." + capability;
  }

  FunctionEntity capability(String name) {
    ToscaType capability = Objects.requireNonNull(type.capabilities().get(name)).type();
    return new FunctionEntity(
        reference,
        List.of(keyOf(name)),
        capability,
        node,
        "the capability '%s' of '%s'".formatted(name, node.name()));
  }

  FunctionEntity relationship(RequirementMatch match) {
    return new FunctionEntity(
        reference,
        List.of(match.key()),
        match.relationship(),
        node,
        "the relationship '%s' of '%s'".formatted(match.requirement(), node.name()));
  }

  /** Where a part of its values stands among its node's. */
  List<String> pathTo(List<String> keys) {
    return Stream.concat(path.stream(), keys.stream()).toList();
  }

  /** Every property is also an attribute. */
  Optional<FieldDefinition> field(String name, boolean orAttribute) {
    return Optional.ofNullable(type.attributes().get(name))
        .filter(any -> orAttribute)
        .or(() -> Optional.ofNullable(type.properties().get(name)));
  }

  Set<String> fieldNames(boolean orAttribute) {
    Set<String> names = new LinkedHashSet<>(type.properties().keySet());
    names.addAll(orAttribute ? type.attributes().keySet() : Set.of());
    return names;
  }
}
