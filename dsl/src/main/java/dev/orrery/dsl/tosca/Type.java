package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A type of any section, with all that it inherits. A template is its type, with values assigned.
 *
 * @param hierarchy its name and its ancestors', root first
 * @param primitive what a data type that derives from a primitive says about its values
 * @param admits its valid source types, target types, members or targets; empty for any
 */
record Type(
    List<String> hierarchy,
    Optional<Field> primitive,
    Map<String, Field> properties,
    Map<String, Field> attributes,
    Map<String, Capability> capabilities,
    Map<String, Requirement> requirements,
    Map<String, Interface> interfaces,
    Map<String, Yaml> artifacts,
    List<String> admits) {

  static final Type NOTHING =
      new Type(
          List.of(),
          Optional.empty(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          List.of());

  record Capability(Span span, Type type, Occurrences occurrences) {}

  /**
   * A requirement's definition.
   *
   * @param relationship its type, with the interfaces that the definition adds
   */
  record Requirement(
      Span span,
      Optional<String> capability,
      Optional<String> node,
      Optional<Type> relationship,
      Occurrences occurrences) {}

  /** An interface. That of an interface type is its only one, under the empty name. */
  record Interface(
      List<String> hierarchy, Map<String, Field> inputs, Map<String, Operation> operations) {
    static final Interface NOTHING = new Interface(List.of(), Map.of(), Map.of());
  }

  /** The implementation and the outputs are as the grammar leaves them, or null. */
  record Operation(Map<String, Field> inputs, Yaml implementation, Yaml outputs) {}

  String name() {
    return hierarchy.isEmpty() ? "" : hierarchy.get(hierarchy.size() - 1);
  }

  boolean is(String ancestor) {
    return hierarchy.contains(ancestor);
  }

  boolean admits(Type other) {
    return admits.isEmpty() || admits.stream().anyMatch(other::is);
  }

  /** The name of the interface that is called so, or is of that type. */
  Optional<String> interfaceNamed(String written) {
    return interfaces.containsKey(written)
        ? Optional.of(written)
        : interfaces.entrySet().stream()
            .filter(each -> each.getValue().hierarchy().contains(written))
            .map(Map.Entry::getKey)
            .findFirst();
  }

  Type withValues(Map<String, Field> otherProperties, Map<String, Field> otherAttributes) {
    return new Type(
        hierarchy,
        primitive,
        otherProperties,
        otherAttributes,
        capabilities,
        requirements,
        interfaces,
        artifacts,
        admits);
  }

  Type withParts(
      Map<String, Capability> otherCapabilities,
      Map<String, Interface> otherInterfaces,
      Map<String, Yaml> otherArtifacts) {
    return new Type(
        hierarchy,
        primitive,
        properties,
        attributes,
        otherCapabilities,
        requirements,
        otherInterfaces,
        otherArtifacts,
        admits);
  }

  Type admitting(Yaml types) {
    return types.isNull()
        ? this
        : new Type(
            hierarchy,
            primitive,
            properties,
            attributes,
            capabilities,
            requirements,
            interfaces,
            artifacts,
            Nodes.texts(types));
  }
}
