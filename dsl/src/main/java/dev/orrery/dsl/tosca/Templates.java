package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.grammar.DependencyOrder;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Assigns each template's values to its type. */
record Templates(Types types, Values values, Yaml repositories, Mistakes mistakes) {
  /** Those of one section, in written order. One whose type is unknown is left out. */
  Map<String, Template> resolve(Yaml section, Section kind) {
    String noun = kind.noun.replace(" type", "");
    Map<String, Yaml> bodies = new HashMap<>();
    for (Yaml.Entry entry :
        DependencyOrder.of(
            section,
            each -> List.of(each.get("copy")),
            circle -> DependencyOrder.cycle("templates copy each other", circle),
            mistakes.report())) {
      Optional<String> original = entry.get("copy").text();
      if (original.isPresent() && !section.names().contains(original.get())) {
        mistakes.unknown(noun + " template", entry.get("copy"), section.names());
      }
      Yaml body =
          original
              .map(bodies::get)
              .map(copied -> Nodes.merged(copied, entry.value()))
              .orElse(entry.value());
      if (original.isEmpty() && (!body.names().contains("type") || isLeftEmpty(body))) {
        mistakes.error(
            "missing-key", entry.span(), "the %s '%s' needs the key 'type'", noun, entry.name());
      }
      bodies.put(entry.name(), body);
    }
    Map<String, Template> all = new LinkedHashMap<>();
    for (Yaml.Entry entry : section.entries()) {
      Yaml own = Objects.requireNonNull(bodies.get(entry.name()));
      Optional<Span> heading = Optional.of(entry.span()).filter(any -> !Template.isAbstract(own));
      types
          .find(kind, own.get("type"))
          .map(type -> assigned(type, own, "the %s '%s'".formatted(noun, entry.name()), heading))
          .ifPresent(
              type -> all.put(entry.name(), new Template(entry.name(), entry.span(), own, type)));
    }
    return all;
  }

  /** The grammar also leaves a null where it has reported a mistake. */
  private boolean isLeftEmpty(Yaml body) {
    return body.get("type").isNull() && !mistakes.report().failed();
  }

  /**
   * The type with what a template or an inline relationship says.
   *
   * @param heading where a missing property is blamed; none if any may be missing
   */
  Type assigned(Type type, Yaml own, String owner, Optional<Span> heading) {
    Map<String, Type.Capability> capabilities = new LinkedHashMap<>(type.capabilities());
    own.get("capabilities").entries().stream()
        .filter(entry -> !capabilities.containsKey(entry.name()))
        .forEach(entry -> mistakes.lacks(owner, "capability", entry.key(), capabilities.keySet()));
    capabilities.replaceAll(
        (name, each) -> {
          Optional<Yaml.Entry> given =
              Optional.ofNullable(own.get("capabilities").byName().get(name));
          Type assigned =
              withValues(
                  each.type(),
                  own.get("capabilities").get(name),
                  "the capability '%s' of %s".formatted(name, owner),
                  heading.flatMap(any -> given).map(Yaml.Entry::span));
          return new Type.Capability(each.span(), assigned, each.occurrences());
        });
    Map<String, Yaml> artifacts = new LinkedHashMap<>(type.artifacts());
    own.get("artifacts").entries().forEach(entry -> artifacts.put(entry.name(), entry.value()));
    artifacts.forEach(this::checkArtifact);
    return withValues(type, own, owner, heading)
        .withParts(capabilities, interfaces(type, own.get("interfaces"), owner), artifacts);
  }

  private Type withValues(Type type, Yaml own, String owner, Optional<Span> heading) {
    Yaml attributes =
        own.get("attributes")
            .mapEntries(
                each ->
                    each.value().names().equals(Set.of("description", "value"))
                        ? each.withValue(each.get("value"))
                        : each);
    return type.withValues(
        values.assign(type.properties(), own.get("properties"), owner, "property", heading),
        values.assign(type.attributes(), attributes, owner, "attribute", Optional.empty()));
  }

  void checkArtifact(String name, Yaml artifact) {
    Yaml repository = artifact.get("repository");
    if (repository.text().filter(each -> !repositories.names().contains(each)).isPresent()) {
      mistakes.unknown("repository", repository, repositories.names());
    }
    types
        .find(Section.ARTIFACT, artifact.get("type"))
        .ifPresent(
            type ->
                values.assign(
                    type.properties(),
                    artifact.get("properties"),
                    "the artifact '" + name + "'",
                    "property",
                    Optional.of(artifact.span())));
  }

  private Map<String, Type.Interface> interfaces(Type type, Yaml assignments, String owner) {
    Map<String, Type.Interface> all = new LinkedHashMap<>(type.interfaces());
    for (Yaml.Entry entry : assignments.entries()) {
      Optional<String> name = type.interfaceNamed(entry.name());
      Optional<Type.Interface> base =
          name.map(all::get)
              .or(
                  () ->
                      types
                          .find(Section.INTERFACE, entry.get("type"))
                          .map(stated -> stated.interfaces().get("")));
      if (base.isEmpty()) {
        mistakes.lacks(owner, "interface", entry.key(), all.keySet());
        continue;
      }
      Map<String, Type.Operation> operations = new LinkedHashMap<>(base.get().operations());
      for (Yaml.Entry given : entry.get("operations").entries()) {
        Type.Operation before = operations.get(given.name());
        if (before == null) {
          mistakes.lacks(
              "the interface '%s' of %s".formatted(entry.name(), owner),
              "operation",
              given.key(),
              operations.keySet());
        } else {
          operations.put(
              given.name(),
              new Type.Operation(
                  inputs(before.inputs(), given.get("inputs"), base.get().inputs()),
                  Nodes.or(given.get("implementation"), before.implementation()),
                  Nodes.merged(before.outputs(), given.get("outputs"))));
        }
      }
      Notifications.warnOf(entry.value(), mistakes);
      all.put(
          name.orElse(entry.name()),
          new Type.Interface(
              base.get().hierarchy(),
              inputs(base.get().inputs(), entry.get("inputs"), Map.of()),
              operations));
    }
    return all;
  }

  /** A template may add inputs that nothing declares. */
  private Map<String, Field> inputs(
      Map<String, Field> declared, Yaml given, Map<String, Field> ofInterface) {
    Map<String, Field> all = new LinkedHashMap<>(declared);
    for (Yaml.Entry entry : given.entries()) {
      Field field =
          declared.getOrDefault(
              entry.name(), ofInterface.getOrDefault(entry.name(), Field.any(entry.span())));
      all.put(
          entry.name(),
          field.holding(
              entry.value().isNull()
                  ? entry.value()
                  : values.complete(
                      entry.value(), field, "the input '" + entry.name() + "'", true)));
    }
    return all;
  }
}
