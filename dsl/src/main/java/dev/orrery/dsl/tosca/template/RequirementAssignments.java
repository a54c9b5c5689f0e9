package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.TypeRegistry;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks a node's requirement assignments against their definitions. */
public record RequirementAssignments(
    TemplateReader templates,
    Set<String> nodeNames,
    Map<String, EntityTemplate> nodes,
    Map<String, EntityTemplate> relationships,
    DiagnosticReport report) {
  private TypeRegistry types() {
    return templates.types();
  }

  /** Those that it assigns, in written order, and then those that its type demands besides. */
  List<Requirement> of(EntityTemplate node) {
    List<Requirement> all = new ArrayList<>();
    Map<String, Integer> counts = new HashMap<>();
    Map<String, ToscaType.Requirement> defined = node.type().requirements();
    for (Yaml.Entry entry : YamlNodes.listed(node.own().get("requirements"))) {
      ToscaType.Requirement definition = defined.get(entry.name());
      if (definition == null) {
        report.lacks(
            "the node '" + node.name() + "'", "requirement", entry.key(), defined.keySet());
      } else if (counts.merge(entry.name(), 1, Integer::sum) > definition.occurrences().most()) {
        report.error(
            "too-many-requirements",
            entry.span(),
            "'%s' may have at most %d of the requirement '%s'",
            node.name(),
            definition.occurrences().most(),
            entry.name());
      } else {
        requirement(node, entry, definition).ifPresent(all::add);
      }
    }
    defined.forEach(
        (name, definition) -> {
          // More than there are nodes could never be met, and one unmatched says as much.
          int lacking =
              Math.min(
                  definition.occurrences().least() - counts.getOrDefault(name, 0), nodes.size());
          Yaml.Entry bare = Yaml.Entry.of(name, node.span(), Yaml.nothing(node.span()));
          IntStream.range(0, lacking)
              .forEach(any -> requirement(node, bare, definition).ifPresent(all::add));
        });
    return all;
  }

  private Optional<Requirement> requirement(
      EntityTemplate source, Yaml.Entry entry, ToscaType.Requirement definition) {
    Yaml node = entry.get("node");
    Optional<EntityTemplate> named = node.text().map(nodes::get);
    Optional<ToscaType> nodeType =
        named.map(EntityTemplate::type).or(() -> types().find(TypeSection.NODE, node));
    // The short form may also name a capability type.
    Yaml capability =
        nodeType.isEmpty() && types().find(TypeSection.CAPABILITY, node).isPresent()
            ? YamlNodes.or(entry.get("capability"), node)
            : entry.get("capability");
    if (node.text().isPresent() && nodeType.isEmpty() && !capability.equals(node)) {
      if (!nodeNames.contains(node.text().get())) {
        report.unknown("node template or type", node, nodeNames);
      }
      return Optional.empty();
    }
    // The standard's own examples host an application straight on a machine.
    boolean isAdvice = named.isPresent() && BuiltInLibrary.holds(definition.span());
    nodeType
        .filter(any -> !isAdvice)
        .ifPresent(type -> requireDerived(node, type, definition.node(), entry.name()));

    Optional<ToscaType> wanted =
        nodeType.or(() -> definition.node().flatMap(name -> types().find(TypeSection.NODE, name)));
    Optional<ToscaType> byName =
        capability.text().flatMap(name -> capabilityNamed(name, wanted, named.isEmpty()));
    Optional<ToscaType> byType =
        types().find(TypeSection.CAPABILITY, capability).filter(any -> byName.isEmpty());
    if (capability.text().isPresent() && byName.isEmpty() && byType.isEmpty()) {
      report.unknown(
          "capability or capability type",
          capability,
          wanted.map(type -> type.capabilities().keySet()).orElse(Set.of()));
      return Optional.empty();
    }
    byType
        .or(() -> byName.filter(any -> wanted.isPresent()))
        .ifPresent(type -> requireDerived(capability, type, definition.capability(), entry.name()));
    Optional<String> capabilityType = byType.map(ToscaType::name).or(definition::capability);

    NodeFilter filter = new NodeFilter(entry.get("node_filter"), types(), templates.values());
    filter.check(wanted, report);
    Yaml stated = entry.get("relationship").get("type");
    return relationship(source, entry, definition, capabilityType)
        .map(
            relationship ->
                new Requirement(
                    entry.name(),
                    entry.span(),
                    named,
                    wanted.map(ToscaType::name),
                    capabilityType,
                    capability.text().filter(any -> byName.isPresent()),
                    relationship,
                    stated.text().filter(relationships::containsKey),
                    filter));
  }

  /** Of the wanted node type, or else of any node, if no template is named. */
  private Optional<ToscaType> capabilityNamed(
      String name, Optional<ToscaType> wanted, boolean ofAnyNode) {
    return Stream.concat(
            wanted.stream(),
            nodes.values().stream().filter(any -> ofAnyNode).map(EntityTemplate::type))
        .flatMap(type -> Stream.ofNullable(type.capabilities().get(name)))
        .map(ToscaType.Capability::type)
        .findFirst();
  }

  private Optional<ToscaType> relationship(
      EntityTemplate source,
      Yaml.Entry entry,
      ToscaType.Requirement definition,
      Optional<String> capability) {
    Yaml given = entry.get("relationship");
    Yaml stated = given.get("type");
    Optional<EntityTemplate> template = stated.text().map(relationships::get);
    Optional<ToscaType> type =
        template.map(EntityTemplate::type).or(() -> types().find(TypeSection.RELATIONSHIP, stated));
    if (stated.text().isPresent() && type.isEmpty()) {
      report.unknown(
          "relationship template or type",
          stated,
          Stream.concat(
                  relationships.keySet().stream(), types().names(TypeSection.RELATIONSHIP).stream())
              .toList());
      return Optional.empty();
    }
    Optional<String> defined = definition.relationship().map(ToscaType::name);
    // Any relationship is a dependency, whatever it derives from.
    boolean isBuiltIn = BuiltInLibrary.holds(definition.span());
    Optional<String> demanded = defined.filter(name -> !(isBuiltIn && name.endsWith(".DependsOn")));
    type.ifPresent(each -> requireDerived(stated, each, demanded, entry.name()));
    ToscaType base =
        type.filter(each -> template.isPresent() || !defined.equals(Optional.of(each.name())))
            .or(definition::relationship)
            .orElseGet(() -> usualFor(capability));
    String owner = "the relationship '%s' of '%s'".formatted(entry.name(), source.name());
    return Optional.of(
        templates.assigned(
            base, given, owner, Optional.of(given.span()).filter(any -> given.names().size() > 1)));
  }

  private ToscaType usualFor(Optional<String> capability) {
    boolean hosts =
        capability
            .flatMap(name -> types().find(TypeSection.CAPABILITY, name))
            .filter(type -> type.is("tosca.capabilities.Container"))
            .isPresent();
    return types()
        .find(TypeSection.RELATIONSHIP, "tosca.relationships." + (hosts ? "HostedOn" : "DependsOn"))
        .orElseThrow();
  }

  private void requireDerived(
      Yaml reference, ToscaType type, Optional<String> demanded, String requirement) {
    if (demanded.isPresent() && !type.is(demanded.get())) {
      report.error(
          "wrong-target",
          reference.span(),
          "the requirement '%s' takes a %s, and '%s' is a %s",
          requirement,
          demanded.get(),
          reference.display(),
          type.name());
    }
  }
}
