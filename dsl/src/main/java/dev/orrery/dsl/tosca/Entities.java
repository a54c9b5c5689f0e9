package dev.orrery.dsl.tosca;

import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds what a function's first arguments name. */
record Entities(
    Set<String> nodeNames,
    Map<String, Template> nodes,
    Map<String, Template> relationships,
    Matching matching,
    Mistakes mistakes) {
  /** A field of an entity, and the keys and indexes below it. */
  record Found(Entity entity, String name, Field field, List<Yaml> below) {}

  /**
   * The candidates, of which the first that has what is asked for counts. None if it is in vain.
   */
  List<Entity> named(Yaml reference, Where where) {
    String name = reference.toValue().display();
    Optional<Entity> source =
        where.node().map(node -> Entity.of(node, where.inOperation() ? "SOURCE" : "SELF"));
    Optional<Match> match = where.relationship();
    Optional<List<Entity>> found =
        switch (name) {
          case "SELF" -> source.map(node -> List.of(match.map(node::relationship).orElse(node)));
          case "SOURCE" -> source.filter(any -> match.isPresent()).map(List::of);
          case "TARGET" ->
              match.map(
                  each ->
                      List.of(
                          Entity.of(
                              each.target(), where.inOperation() ? name : each.target().name())));
          case "HOST" -> where.node().map(node -> hosts(node, reference));
          default -> Optional.of(template(reference, where));
        };
    if (found.isEmpty()) {
      mistakes.error(
          "invalid-call",
          reference.span(),
          "%s has a meaning only in a %s",
          name,
          name.matches("SELF|HOST") ? "node or a relationship" : "relationship");
    }
    return found.orElse(List.of());
  }

  private List<Entity> hosts(Template node, Yaml reference) {
    List<Template> hosts = matching.hostsOf(node.name());
    if (hosts.isEmpty()
        && matching.obstacles().stream().noneMatch(each -> each.nodeId().equals(node.name()))) {
      mistakes.error(
          "invalid-call",
          reference.span(),
          "HOST has no meaning here, since nothing hosts '%s'",
          node.name());
    }
    return hosts.stream().map(host -> Entity.of(host, host.name())).toList();
  }

  private List<Entity> template(Yaml reference, Where where) {
    String name = reference.toValue().display();
    Template node = nodes.get(name);
    if (node != null) {
      boolean isSelf =
          !where.inOperation() && where.node().filter(each -> each.name().equals(name)).isPresent();
      return List.of(Entity.of(node, isSelf ? "SELF" : name));
    } else if (!nodeNames.contains(name) && !relationships.containsKey(name)) {
      mistakes.unknown("node template", reference, nodeNames);
    }
    // A relationship template has values only where a requirement uses it.
    return nodes.values().stream()
        .flatMap(
            source ->
                matching.of(source.name()).stream()
                    .filter(match -> match.template().equals(Optional.of(name)))
                    .map(Entity.of(source, source.name())::relationship))
        .limit(1)
        .toList();
  }

  /** The arguments are those after the entity. A capability or a requirement may come first. */
  Optional<Found> field(List<Entity> candidates, List<Yaml> arguments, boolean orAttribute) {
    String first = arguments.get(0).toValue().display();
    for (Entity entity : candidates) {
      List<Entity> parts = arguments.size() > 1 ? partsOf(entity, first) : List.of();
      Optional<Found> found =
          parts.stream()
              .flatMap(
                  part -> in(part, arguments.subList(1, arguments.size()), orAttribute).stream())
              .findFirst()
              .or(() -> in(entity, arguments, orAttribute));
      if (found.isPresent()) {
        return found;
      }
    }
    candidates.stream().limit(1).forEach(entity -> reportMissing(entity, arguments, orAttribute));
    return Optional.empty();
  }

  private static Optional<Found> in(Entity entity, List<Yaml> arguments, boolean orAttribute) {
    String name = arguments.get(0).toValue().display();
    return entity
        .field(name, orAttribute)
        .map(field -> new Found(entity, name, field, arguments.subList(1, arguments.size())));
  }

  /** A capability of that name; and a requirement's capability, target and relationship. */
  private List<Entity> partsOf(Entity entity, String name) {
    List<Entity> parts = new ArrayList<>();
    if (entity.type().capabilities().containsKey(name)) {
      parts.add(entity.capability(name));
    }
    matching.of(entity.node().name()).stream()
        .filter(match -> entity.path().isEmpty() && match.requirement().equals(name))
        .limit(1)
        .forEach(
            match -> {
              Entity target = Entity.of(match.target(), match.target().name());
              match.capability().map(target::capability).ifPresent(parts::add);
              parts.add(target);
              parts.add(entity.relationship(match));
            });
    return parts;
  }

  private void reportMissing(Entity entity, List<Yaml> arguments, boolean orAttribute) {
    String first = arguments.get(0).toValue().display();
    String noun = orAttribute ? "attribute" : "property";
    List<Entity> parts = arguments.size() > 1 ? partsOf(entity, first) : List.of();
    if (!parts.isEmpty()) {
      List<String> known =
          parts.stream().flatMap(part -> part.fieldNames(orAttribute).stream()).distinct().toList();
      mistakes.lacks(parts.get(0).label(), noun, arguments.get(1), known);
    } else if (arguments.size() == 1 || !entity.type().requirements().containsKey(first)) {
      mistakes.lacks(entity.label(), noun, arguments.get(0), entity.fieldNames(orAttribute));
    }
  }
}
