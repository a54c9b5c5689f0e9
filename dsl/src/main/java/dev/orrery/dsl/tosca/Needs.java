package dev.orrery.dsl.tosca;

import dev.orrery.dsl.library.Library;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks a node's requirement assignments against their definitions. */
record Needs(
    Templates templates,
    Set<String> nodeNames,
    Map<String, Template> nodes,
    Map<String, Template> relationships) {
  private Types types() {
    return templates.types();
  }

  private Mistakes mistakes() {
    return templates.mistakes();
  }

  /** Those that it assigns, in written order, and then those that its type demands besides. */
  List<Need> of(Template node) {
    List<Need> all = new ArrayList<>();
    Map<String, Integer> counts = new HashMap<>();
    Map<String, Type.Requirement> defined = node.type().requirements();
    for (Yaml.Entry entry : Nodes.listed(node.own().get("requirements"))) {
      Type.Requirement definition = defined.get(entry.name());
      if (definition == null) {
        mistakes()
            .lacks("the node '" + node.name() + "'", "requirement", entry.key(), defined.keySet());
      } else if (counts.merge(entry.name(), 1, Integer::sum) > definition.occurrences().most()) {
        mistakes()
            .error(
                "too-many-requirements",
                entry.span(),
                "'%s' may have at most %d of the requirement '%s'",
                node.name(),
                definition.occurrences().most(),
                entry.name());
      } else {
        need(node, entry, definition).ifPresent(all::add);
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
              .forEach(any -> need(node, bare, definition).ifPresent(all::add));
        });
    return all;
  }

  private Optional<Need> need(Template source, Yaml.Entry entry, Type.Requirement definition) {
    Yaml node = entry.get("node");
    Optional<Template> named = node.text().map(nodes::get);
    Optional<Type> nodeType = named.map(Template::type).or(() -> types().find(Section.NODE, node));
    // The short form may also name a capability type.
    Yaml capability =
        nodeType.isEmpty() && types().find(Section.CAPABILITY, node).isPresent()
            ? Nodes.or(entry.get("capability"), node)
            : entry.get("capability");
    if (node.text().isPresent() && nodeType.isEmpty() && !capability.equals(node)) {
      if (!nodeNames.contains(node.text().get())) {
        mistakes().unknown("node template or type", node, nodeNames);
      }
      return Optional.empty();
    }
    // The standard's own examples host an application straight on a machine.
    boolean isAdvice = named.isPresent() && Library.holds(definition.span());
    nodeType
        .filter(any -> !isAdvice)
        .ifPresent(type -> requireDerived(node, type, definition.node(), entry.name()));

    Optional<Type> wanted =
        nodeType.or(() -> definition.node().flatMap(name -> types().find(Section.NODE, name)));
    Optional<Type> byName =
        capability.text().flatMap(name -> capabilityNamed(name, wanted, named.isEmpty()));
    Optional<Type> byType =
        types().find(Section.CAPABILITY, capability).filter(any -> byName.isEmpty());
    if (capability.text().isPresent() && byName.isEmpty() && byType.isEmpty()) {
      mistakes()
          .unknown(
              "capability or capability type",
              capability,
              wanted.map(type -> type.capabilities().keySet()).orElse(Set.of()));
      return Optional.empty();
    }
    byType
        .or(() -> byName.filter(any -> wanted.isPresent()))
        .ifPresent(type -> requireDerived(capability, type, definition.capability(), entry.name()));
    Optional<String> capabilityType = byType.map(Type::name).or(definition::capability);

    NodeFilter filter = new NodeFilter(entry.get("node_filter"), types(), templates.values());
    filter.check(wanted, mistakes());
    Yaml stated = entry.get("relationship").get("type");
    return relationship(source, entry, definition, capabilityType)
        .map(
            relationship ->
                new Need(
                    entry.name(),
                    entry.span(),
                    named,
                    wanted.map(Type::name),
                    capabilityType,
                    capability.text().filter(any -> byName.isPresent()),
                    relationship,
                    stated.text().filter(relationships::containsKey),
                    filter));
  }

  /** Of the wanted node type, or else of any node, if no template is named. */
  private Optional<Type> capabilityNamed(String name, Optional<Type> wanted, boolean ofAnyNode) {
    return Stream.concat(
            wanted.stream(), nodes.values().stream().filter(any -> ofAnyNode).map(Template::type))
        .flatMap(type -> Stream.ofNullable(type.capabilities().get(name)))
        .map(Type.Capability::type)
        .findFirst();
  }

  private Optional<Type> relationship(
      Template source, Yaml.Entry entry, Type.Requirement definition, Optional<String> capability) {
    Yaml given = entry.get("relationship");
    Yaml stated = given.get("type");
    Optional<Template> template = stated.text().map(relationships::get);
    Optional<Type> type =
        template.map(Template::type).or(() -> types().find(Section.RELATIONSHIP, stated));
    if (stated.text().isPresent() && type.isEmpty()) {
      mistakes()
          .unknown(
              "relationship template or type",
              stated,
              Stream.concat(
                      relationships.keySet().stream(), types().names(Section.RELATIONSHIP).stream())
                  .toList());
      return Optional.empty();
    }
    // Any relationship is a dependency, whatever it derives from.
    Optional<String> demanded =
        definition
            .relationship()
            .map(Type::name)
            .filter(name -> !(Library.holds(definition.span()) && name.endsWith(".DependsOn")));
    type.ifPresent(each -> requireDerived(stated, each, demanded, entry.name()));
    Type base =
        type.filter(
                each ->
                    template.isPresent()
                        || !definition
                            .relationship()
                            .map(Type::name)
                            .equals(Optional.of(each.name())))
            .or(definition::relationship)
            .orElseGet(() -> usualFor(capability));
    String owner = "the relationship '%s' of '%s'".formatted(entry.name(), source.name());
    return Optional.of(
        templates.assigned(
            base, given, owner, Optional.of(given.span()).filter(any -> given.names().size() > 1)));
  }

  private Type usualFor(Optional<String> capability) {
    boolean hosts =
        capability
            .flatMap(name -> types().find(Section.CAPABILITY, name))
            .filter(type -> type.is("tosca.capabilities.Container"))
            .isPresent();
    return types()
        .find(Section.RELATIONSHIP, "tosca.relationships." + (hosts ? "HostedOn" : "DependsOn"))
        .orElseThrow();
  }

  private void requireDerived(
      Yaml reference, Type type, Optional<String> demanded, String requirement) {
    if (demanded.isPresent() && !type.is(demanded.get())) {
      mistakes()
          .error(
              "wrong-target",
              reference.span(),
              "the requirement '%s' takes a %s, and '%s' is a %s",
              requirement,
              demanded.get(),
              reference.toValue().display(),
              type.name());
    }
  }
}
