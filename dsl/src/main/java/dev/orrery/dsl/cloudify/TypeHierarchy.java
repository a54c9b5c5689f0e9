package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Node types and relationship types, each with all that it inherits. */
record TypeHierarchy(Map<String, Type> nodes, Map<String, Type> relationships) {
  /**
   * One type.
   *
   * @param hierarchy root first
   * @param operations a node type's, or those of a relationship type's source side
   * @param whole false when an ancestor is unknown, so that more may be inherited than is listed
   */
  record Type(
      List<String> hierarchy,
      Map<String, Parameter> properties,
      Map<String, Parameter> runtimeProperties,
      Map<String, InterfaceMerger.Written> operations,
      Map<String, InterfaceMerger.Written> targetOperations,
      boolean whole) {
    static final Type NONE = new Type(List.of(), Map.of(), Map.of(), Map.of(), Map.of(), true);
    static final Type UNKNOWN = new Type(List.of(), Map.of(), Map.of(), Map.of(), Map.of(), false);
  }

  static TypeHierarchy resolve(
      Yaml blueprint,
      ParameterDeclarations declarations,
      InterfaceMerger interfaces,
      DiagnosticReport report) {
    Reader reader = new Reader(declarations, interfaces, report);
    TypeHierarchy types =
        new TypeHierarchy(
            reader.read(blueprint.get("node_types"), "node type", "interfaces"),
            reader.read(blueprint.get("relationships"), "relationship type", "source_interfaces"));
    for (Type relationship : types.relationships().values()) {
      interfaces.checkImplementations(relationship.operations(), TaskResolver.Use.RELATIONSHIP);
      interfaces.checkImplementations(
          relationship.targetOperations(), TaskResolver.Use.RELATIONSHIP);
    }
    return types;
  }

  private record Reader(
      ParameterDeclarations declarations, InterfaceMerger interfaces, DiagnosticReport report) {
    Map<String, Type> read(Yaml section, String what, String interfacesKey) {
      Map<String, Type> types = new LinkedHashMap<>();
      for (Yaml.Entry type :
          DefinitionOrder.of(
              section,
              each -> List.of(each.get("derived_from")),
              what + "s derive from each other",
              report)) {
        Yaml derivedFrom = type.get("derived_from");
        Type parent =
            derivedFrom.isNull()
                ? Type.NONE
                : UnknownNameError.check(derivedFrom, what, 103, section.names(), report)
                    .map(types::get)
                    .orElse(Type.UNKNOWN);
        types.put(
            type.name(),
            new Type(
                Stream.concat(parent.hierarchy().stream(), Stream.of(type.name())).toList(),
                declarations.properties(type.get("properties"), parent.properties()),
                declarations.properties(type.get("runtime_properties"), parent.runtimeProperties()),
                interfaces.ofType(type.get(interfacesKey), parent.operations()),
                interfaces.ofType(type.get("target_interfaces"), parent.targetOperations()),
                parent.whole()));
      }
      return types;
    }
  }
}
