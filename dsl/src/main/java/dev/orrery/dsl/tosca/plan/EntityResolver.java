package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.RequirementMatch;
import dev.orrery.dsl.tosca.template.RequirementMatcher;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds what a function's first arguments name. */
record EntityResolver(
    Set<String> nodeNames,
    Map<String, EntityTemplate> nodes,
    Map<String, EntityTemplate> relationships,
    RequirementMatcher matcher,
    DiagnosticReport report) {
  /** A field of an entity, and the keys and indexes below it. */
  record Found(FunctionEntity entity, String name, FieldDefinition field, List<Yaml> below) {}

  /**
   * The candidates, of which the first that has what is asked for counts. None if it is in vain.
   */
  List<FunctionEntity> named(Yaml reference, FunctionScope scope) {
    String name = reference.display();
    Optional<FunctionEntity> source =
        scope.node().map(node -> FunctionEntity.of(node, scope.inOperation() ? "SOURCE" : "SELF"));
    Optional<RequirementMatch> match = scope.relationship();
    Optional<List<FunctionEntity>> found =
        switch (name) {
          case "SELF" -> source.map(node -> List.of(match.map(node::relationship).orElse(node)));
          case "SOURCE" -> source.filter(any -> match.isPresent()).map(List::of);
          case "TARGET" ->
              match
                  .map(RequirementMatch::target)
                  .map(
                      it -> List.of(FunctionEntity.of(it, scope.inOperation() ? name : it.name())));
          case "HOST" -> scope.node().map(node -> hosts(node, reference));
          default -> Optional.of(template(reference, scope));
        };
    if (found.isEmpty()) {
      report.error(
          "invalid-call",
          reference.span(),
          "%s has a meaning only in a %s",
          name,
          name.matches("SELF|HOST") ? "node or a relationship" : "relationship");
    }
    return found.orElse(List.of());
  }

  List<FunctionEntity> self(Span span, FunctionScope scope) {
    return named(YamlNodes.text("SELF", span), scope);
  }

  private List<FunctionEntity> hosts(EntityTemplate node, Yaml reference) {
    List<EntityTemplate> hosts = matcher.hostsOf(node.name());
    if (hosts.isEmpty()
        && matcher.obstacles().stream().noneMatch(each -> each.nodeId().equals(node.name()))) {
      report.error(
          "invalid-call",
          reference.span(),
          "HOST has no meaning here, since nothing hosts '%s'",
          node.name());
    }
    return hosts.stream().map(host -> FunctionEntity.of(host, host.name())).toList();
  }

  private List<FunctionEntity> template(Yaml reference, FunctionScope scope) {
    String name = reference.display();
    EntityTemplate node = nodes.get(name);
    if (node != null) {
      boolean isSelf =
          !scope.inOperation() && scope.node().filter(each -> each.name().equals(name)).isPresent();
      return List.of(FunctionEntity.of(node, isSelf ? "SELF" : name));
    } else if (!nodeNames.contains(name) && !relationships.containsKey(name)) {
      report.unknown("node template", reference, nodeNames);
    }
    // A relationship template has values only where a requirement uses it.
    return nodes.values().stream()
        .flatMap(
            source ->
                matcher.of(source.name()).stream()
                    .filter(match -> match.template().equals(Optional.of(name)))
                    .map(FunctionEntity.of(source, source.name())::relationship))
        .limit(1)
        .toList();
  }

  /** The arguments are those after the entity. A capability or a requirement may come first. */
  Optional<Found> field(
      List<FunctionEntity> candidates, List<Yaml> arguments, boolean orAttribute) {
    String first = arguments.get(0).display();
    for (FunctionEntity entity : candidates) {
      List<FunctionEntity> parts = arguments.size() > 1 ? partsOf(entity, first) : List.of();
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

  private static Optional<Found> in(
      FunctionEntity entity, List<Yaml> arguments, boolean orAttribute) {
    String name = arguments.get(0).display();
    return entity
        .field(name, orAttribute)
        .map(field -> new Found(entity, name, field, arguments.subList(1, arguments.size())));
  }

  /** A capability of that name; and a requirement's capability, target and relationship. */
  private List<FunctionEntity> partsOf(FunctionEntity entity, String name) {
    List<FunctionEntity> parts = new ArrayList<>();
    if (entity.type().capabilities().containsKey(name)) {
      parts.add(entity.capability(name));
    }
    for (RequirementMatch match : matcher.of(entity.node().name())) {
      if (entity.path().isEmpty() && match.requirement().equals(name)) {
        FunctionEntity target = FunctionEntity.of(match.target(), match.target().name());
        match.capability().map(target::capability).ifPresent(parts::add);
        parts.add(target);
        parts.add(entity.relationship(match));
        break;
      }
    }
    return parts;
  }

  private void reportMissing(FunctionEntity entity, List<Yaml> arguments, boolean orAttribute) {
    String first = arguments.get(0).display();
    String noun = orAttribute ? "attribute" : "property";
    List<FunctionEntity> parts = arguments.size() > 1 ? partsOf(entity, first) : List.of();
    if (!parts.isEmpty()) {
      List<String> known =
          parts.stream().flatMap(part -> part.fieldNames(orAttribute).stream()).distinct().toList();
      report.lacks(parts.get(0).label(), noun, arguments.get(1), known);
    } else if (arguments.size() == 1 || !entity.type().requirements().containsKey(first)) {
      report.lacks(entity.label(), noun, arguments.get(0), entity.fieldNames(orAttribute));
    }
  }
}
