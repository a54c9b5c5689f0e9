package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.TypeRegistry;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Checks the mappings by which a topology offers itself as one node. */
public record SubstitutionCheck(
    Yaml template,
    Map<String, EntityTemplate> nodes,
    TypeRegistry types,
    ValueCheck values,
    DiagnosticReport report) {
  public void check() {
    Yaml mappings = template.get("substitution_mappings");
    types
        .find(TypeSection.NODE, mappings.get("node_type"))
        .ifPresent(type -> check(mappings, type));
  }

  private void check(Yaml mappings, ToscaType type) {
    String owner = "the type " + type.name();
    new NodeFilter(mappings.get("substitution_filter"), types, values)
        .check(Optional.of(type), report);
    for (Yaml.Entry entry :
        known(mappings.get("capabilities"), owner, "capability", type.capabilities().keySet())) {
      String wanted = Objects.requireNonNull(type.capabilities().get(entry.name())).type().name();
      mapped(entry, "capability", ToscaType::capabilities)
          .ifPresent(inner -> requireType(entry, inner.type(), wanted));
    }
    for (Yaml.Entry entry :
        known(mappings.get("requirements"), owner, "requirement", type.requirements().keySet())) {
      Optional<ToscaType> outer =
          Objects.requireNonNull(type.requirements().get(entry.name()))
              .capability()
              .flatMap(name -> types.find(TypeSection.CAPABILITY, name));
      Optional<ToscaType> inner =
          mapped(entry, "requirement", ToscaType::requirements)
              .flatMap(ToscaType.Requirement::capability)
              .flatMap(name -> types.find(TypeSection.CAPABILITY, name));
      if (inner.isPresent() && outer.isPresent() && !outer.get().is(inner.get().name())) {
        requireType(entry, inner.get(), outer.get().name());
      }
    }
    known(mappings.get("properties"), owner, "property", type.properties().keySet())
        .forEach(entry -> requireName(entry, "input", "inputs"));
    Set<String> attributes = new LinkedHashSet<>(type.attributes().keySet());
    attributes.addAll(type.properties().keySet());
    known(mappings.get("attributes"), owner, "attribute", attributes)
        .forEach(entry -> requireName(entry, "output", "outputs"));
    for (Yaml.Entry entry :
        known(mappings.get("interfaces"), owner, "interface", type.interfaces().keySet())) {
      Set<String> operations =
          Objects.requireNonNull(type.interfaces().get(entry.name())).operations().keySet();
      known(entry.value(), "the interface '" + entry.name() + "'", "operation", operations)
          .forEach(each -> requireWorkflow(each.value()));
    }
  }

  private void requireWorkflow(Yaml reference) {
    Set<String> names = template.get("workflows").names();
    if (reference
        .text()
        .filter(name -> !name.matches("(un)?deploy") && !names.contains(name))
        .isPresent()) {
      report.unknown("workflow", reference, names);
    }
  }

  private List<Yaml.Entry> known(Yaml section, String owner, String noun, Set<String> names) {
    section.entries().stream()
        .filter(entry -> !names.contains(entry.name()))
        .forEach(entry -> report.lacks(owner, noun, entry.key(), names));
    return section.entries().stream().filter(entry -> names.contains(entry.name())).toList();
  }

  private static Yaml pathOf(Yaml.Entry entry) {
    return YamlNodes.or(entry.get("mapping"), entry.value());
  }

  private <T> Optional<T> mapped(
      Yaml.Entry entry, String noun, Function<ToscaType, Map<String, T>> parts) {
    List<Yaml> path = pathOf(entry).items();
    Set<String> names = template.get("node_templates").names();
    if (path.size() != 2 || YamlNodes.texts(pathOf(entry)).size() != 2) {
      if (entry.get("properties").isNull() && entry.get("attributes").isNull()) {
        report.error(
            "wrong-kind",
            entry.span(),
            "'%s' must be mapped to [node template, %s]",
            entry.name(),
            noun);
      }
      return Optional.empty();
    } else if (!names.contains(path.get(0).display())) {
      report.unknown("node template", path.get(0), names);
    }
    Optional<EntityTemplate> node = path.get(0).text().map(nodes::get);
    Optional<T> part = node.map(each -> parts.apply(each.type()).get(path.get(1).display()));
    if (node.isPresent() && part.isEmpty()) {
      report.lacks(
          "the node '" + node.get().name() + "'",
          noun,
          path.get(1),
          parts.apply(node.get().type()).keySet());
    }
    return part;
  }

  private void requireType(Yaml.Entry entry, ToscaType actual, String wanted) {
    if (!actual.is(wanted)) {
      report.error(
          "wrong-target",
          entry.span(),
          "'%s' is of the type %s, and is mapped to a %s",
          entry.name(),
          wanted,
          actual.name());
    }
  }

  /** A longer path, or a constant, is no name of the topology's. */
  private void requireName(Yaml.Entry entry, String noun, String section) {
    List<Yaml> path = pathOf(entry).items();
    if (path.size() == 1 && !template.get(section).names().contains(path.get(0).display())) {
      report.unknown(noun, path.get(0), template.get(section).names());
    }
  }
}
