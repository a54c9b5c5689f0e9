package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.tosca.syntax.Occurrences;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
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
public record ToscaType(
    List<String> hierarchy,
    Optional<FieldDefinition> primitive,
    Map<String, FieldDefinition> properties,
    Map<String, FieldDefinition> attributes,
    Map<String, Capability> capabilities,
    Map<String, Requirement> requirements,
    Map<String, Interface> interfaces,
    Map<String, Yaml> artifacts,
    List<String> admits) {

  static final ToscaType NOTHING =
      new ToscaType(
          List.of(),
          Optional.empty(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          Map.of(),
          List.of());

  public record Capability(Span span, ToscaType type, Occurrences occurrences) {}

  /**
   * A requirement's definition.
   *
   * @param relationship its type, with the interfaces that the definition adds
   */
  public record Requirement(
      Span span,
      Optional<String> capability,
      Optional<String> node,
      Optional<ToscaType> relationship,
      Occurrences occurrences) {}

  /** An interface. That of an interface type is its only one, under the empty name. */
  public record Interface(
      List<String> hierarchy,
      Map<String, FieldDefinition> inputs,
      Map<String, Operation> operations) {
    public static final Interface NOTHING = new Interface(List.of(), Map.of(), Map.of());

    /** The name of its type; empty if it has none. */
    String type() {
      return hierarchy.isEmpty() ? "" : hierarchy.get(hierarchy.size() - 1);
    }
  }

  /** The implementation and the outputs are as the grammar leaves them, or null. */
  public record Operation(Map<String, FieldDefinition> inputs, Yaml implementation, Yaml outputs) {
    /** With these inputs, the other implementation unless it is null, and the outputs of both. */
    public Operation overridden(Map<String, FieldDefinition> allInputs, Yaml other, Yaml more) {
      return new Operation(
          allInputs, YamlNodes.or(other, implementation), YamlNodes.merged(outputs, more));
    }
  }

  public String name() {
    return hierarchy.isEmpty() ? "" : hierarchy.get(hierarchy.size() - 1);
  }

  public boolean is(String ancestor) {
    return hierarchy.contains(ancestor);
  }

  public boolean admits(ToscaType other) {
    return admits.isEmpty() || admits.stream().anyMatch(other::is);
  }

  /** What an interface type defines. */
  public Interface ownInterface() {
    return interfaces.getOrDefault("", Interface.NOTHING);
  }

  /** The name of the interface that is called so, or is of that type. */
  public Optional<String> interfaceNamed(String written) {
    return interfaces.containsKey(written)
        ? Optional.of(written)
        : interfaces.entrySet().stream()
            .filter(each -> each.getValue().hierarchy().contains(written))
            .map(Map.Entry::getKey)
            .findFirst();
  }

  public ToscaType withValues(
      Map<String, FieldDefinition> otherProperties, Map<String, FieldDefinition> otherAttributes) {
    return new ToscaType(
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

  public ToscaType withParts(
      Map<String, Capability> otherCapabilities,
      Map<String, Interface> otherInterfaces,
      Map<String, Yaml> otherArtifacts) {
    return new ToscaType(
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

  ToscaType admitting(Yaml types) {
    return types.isNull()
        ? this
        : new ToscaType(
            hierarchy,
            primitive,
            properties,
            attributes,
            capabilities,
            requirements,
            interfaces,
            artifacts,
            YamlNodes.texts(types));
  }
}
