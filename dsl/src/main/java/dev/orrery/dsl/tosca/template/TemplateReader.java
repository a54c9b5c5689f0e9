package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.TypeInheritance;
import dev.orrery.dsl.tosca.types.TypeRegistry;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Assigns each template's values to its type. */
public record TemplateReader(
    TypeRegistry types, ValueCheck values, Yaml repositories, DiagnosticReport report) {
  /** Those of one section, in written order. One whose type is unknown is left out. */
  public Map<String, EntityTemplate> resolve(Yaml section, TypeSection kind) {
    String noun = kind.noun.replace(" type", "");
    Map<String, Yaml> bodies = new HashMap<>();
    for (Yaml.Entry entry :
        DefinitionOrder.of(
            section, each -> List.of(each.get("copy")), "templates copy each other", report)) {
      Optional<String> original = entry.get("copy").text();
      if (original.isPresent() && !section.names().contains(original.get())) {
        report.unknown(noun + " template", entry.get("copy"), section.names());
      }
      Yaml body =
          original
              .map(bodies::get)
              .map(copied -> YamlNodes.merged(copied, entry.value()))
              .orElse(entry.value());
      if (original.isEmpty() && (!body.names().contains("type") || isLeftEmpty(body))) {
        report.error(
            "missing-key", entry.span(), "the %s '%s' needs the key 'type'", noun, entry.name());
      }
      bodies.put(entry.name(), body);
    }
    Map<String, EntityTemplate> all = new LinkedHashMap<>();
    for (Yaml.Entry entry : section.entries()) {
      Yaml own = Objects.requireNonNull(bodies.get(entry.name()));
      Optional<Span> heading =
          Optional.of(entry.span()).filter(any -> !EntityTemplate.isAbstract(own));
      types
          .find(kind, own.get("type"))
          .map(type -> assigned(type, own, "the %s '%s'".formatted(noun, entry.name()), heading))
          .ifPresent(
              type ->
                  all.put(entry.name(), new EntityTemplate(entry.name(), entry.span(), own, type)));
    }
    return all;
  }

  /** The grammar also leaves a null where it has reported a mistake. */
  private boolean isLeftEmpty(Yaml body) {
    return body.get("type").isNull() && !report.failed();
  }

  /**
   * The type with what a template or an inline relationship says.
   *
   * @param heading where a missing property is blamed; none if any may be missing
   */
  ToscaType assigned(ToscaType type, Yaml own, String owner, Optional<Span> heading) {
    Map<String, ToscaType.Capability> capabilities = new LinkedHashMap<>(type.capabilities());
    own.get("capabilities").entries().stream()
        .filter(entry -> !capabilities.containsKey(entry.name()))
        .forEach(entry -> report.lacks(owner, "capability", entry.key(), capabilities.keySet()));
    capabilities.replaceAll(
        (name, each) -> {
          Optional<Yaml.Entry> given =
              Optional.ofNullable(own.get("capabilities").byName().get(name));
          ToscaType assigned =
              withValues(
                  each.type(),
                  own.get("capabilities").get(name),
                  "the capability '%s' of %s".formatted(name, owner),
                  heading.flatMap(any -> given).map(Yaml.Entry::span));
          return new ToscaType.Capability(each.span(), assigned, each.occurrences());
        });
    Map<String, Yaml> artifacts = new LinkedHashMap<>(type.artifacts());
    own.get("artifacts").entries().forEach(entry -> artifacts.put(entry.name(), entry.value()));
    artifacts.forEach(this::checkArtifact);
    return withValues(type, own, owner, heading)
        .withParts(capabilities, interfaces(type, own.get("interfaces"), owner), artifacts);
  }

  private ToscaType withValues(ToscaType type, Yaml own, String owner, Optional<Span> heading) {
    Yaml attributes =
        own.get("attributes")
            .mapValues(
                each ->
                    each.names().equals(Set.of("description", "value")) ? each.get("value") : each);
    return type.withValues(
        values.assign(type.properties(), own.get("properties"), owner, "property", heading),
        values.assign(type.attributes(), attributes, owner, "attribute", Optional.empty()));
  }

  public void checkArtifact(String name, Yaml artifact) {
    Yaml repository = artifact.get("repository");
    if (repository.text().filter(each -> !repositories.names().contains(each)).isPresent()) {
      report.unknown("repository", repository, repositories.names());
    }
    String owner = "the artifact '" + name + "'";
    Optional<Span> heading = Optional.of(artifact.span());
    types
        .find(TypeSection.ARTIFACT, artifact.get("type"))
        .map(ToscaType::properties)
        .ifPresent(
            all -> values.assign(all, artifact.get("properties"), owner, "property", heading));
  }

  private Map<String, ToscaType.Interface> interfaces(
      ToscaType type, Yaml assignments, String owner) {
    Map<String, ToscaType.Interface> all = new LinkedHashMap<>(type.interfaces());
    for (Yaml.Entry entry : assignments.entries()) {
      Optional<String> name = type.interfaceNamed(entry.name());
      Optional<ToscaType> stated = types.find(TypeSection.INTERFACE, entry.get("type"));
      Optional<ToscaType.Interface> base =
          name.map(all::get).or(() -> stated.map(ToscaType::ownInterface));
      if (base.isEmpty()) {
        report.lacks(owner, "interface", entry.key(), all.keySet());
        continue;
      }
      Map<String, ToscaType.Operation> operations = new LinkedHashMap<>(base.get().operations());
      for (Yaml.Entry given : entry.get("operations").entries()) {
        ToscaType.Operation before = operations.get(given.name());
        if (before == null) {
          report.lacks(
              "the interface '%s' of %s".formatted(entry.name(), owner),
              "operation",
              given.key(),
              operations.keySet());
        } else {
          Map<String, FieldDefinition> inputs =
              inputs(before.inputs(), given.get("inputs"), base.get().inputs());
          operations.put(
              given.name(),
              before.overridden(inputs, given.get("implementation"), given.get("outputs")));
        }
      }
      TypeInheritance.warnOfNotifications(entry.value(), report);
      all.put(
          name.orElse(entry.name()),
          new ToscaType.Interface(
              base.get().hierarchy(),
              inputs(base.get().inputs(), entry.get("inputs"), Map.of()),
              operations));
    }
    return all;
  }

  /** A template may add inputs that nothing declares. */
  private Map<String, FieldDefinition> inputs(
      Map<String, FieldDefinition> declared, Yaml given, Map<String, FieldDefinition> ofInterface) {
    Map<String, FieldDefinition> all = new LinkedHashMap<>(declared);
    for (Yaml.Entry entry : given.entries()) {
      FieldDefinition field =
          declared.getOrDefault(
              entry.name(),
              ofInterface.getOrDefault(entry.name(), FieldDefinition.any(entry.span())));
      String label = "the input '" + entry.name() + "'";
      Yaml value = entry.value();
      all.put(
          entry.name(),
          field.holding(value.isNull() ? value : values.complete(value, field, label, true)));
    }
    return all;
  }
}
