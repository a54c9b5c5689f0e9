package dev.orrery.dsl.tosca.load;

import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one file of all. Types get their prefixes here, and imported topologies join the main one.
 */
public final class TemplateMerger {
  private static final List<String> TOPOLOGY_SECTIONS =
      List.of(
          "inputs",
          "outputs",
          "node_templates",
          "relationship_templates",
          "groups",
          "policies",
          "workflows");

  private final DiagnosticReport report;
  private final Map<String, Map<String, Yaml.Entry>> sections = new LinkedHashMap<>();
  private final Set<String> topologies = new HashSet<>();

  private TemplateMerger(DiagnosticReport report) {
    this.report = report;
  }

  /** The sections of the file and of its topology stand side by side, each as a dict. */
  public static Yaml run(List<TemplateLoader.Document> checked, DiagnosticReport report) {
    TemplateMerger merge = new TemplateMerger(report);
    checked.forEach(merge::add);
    Yaml main = checked.get(0).root();
    Yaml topology = main.get(ToscaGrammar.TOPOLOGY);
    Yaml all =
        main.with("description", YamlNodes.or(main.get("description"), topology.get("description")))
            .with("substitution_mappings", topology.get("substitution_mappings"));
    for (Map.Entry<String, Map<String, Yaml.Entry>> section : merge.sections.entrySet()) {
      all = all.with(section.getKey(), new Yaml.Mapping(section.getValue(), main.span()));
    }
    return all;
  }

  private void add(TemplateLoader.Document document) {
    Yaml root = document.root();
    for (TypeSection section : TypeSection.values()) {
      for (Yaml.Entry type : root.get(section.key).entries()) {
        addType(section, document.prefix(), type);
      }
    }
    root.get("repositories").entries().forEach(repository -> put("repositories", repository));
    // An imported topology that offers itself as a node is no part of the main one.
    boolean joins =
        topologies.isEmpty()
            || root.get(ToscaGrammar.TOPOLOGY).get("substitution_mappings").isNull();
    if (joins && topologies.add(document.where().identity())) {
      for (String section : TOPOLOGY_SECTIONS) {
        Yaml part = root.get(ToscaGrammar.TOPOLOGY).get(section);
        (section.equals("policies") ? YamlNodes.listed(part) : part.entries())
            .forEach(entry -> addToTopology(section, entry));
      }
    }
  }

  private void addType(TypeSection section, String prefix, Yaml.Entry type) {
    Yaml.Entry earlier =
        put(section.key, Yaml.Entry.of(prefix + type.name(), type.span(), type.value()));
    if (earlier != null
        && !BuiltInLibrary.holds(type.span())
        && !earlier.value().toValue().equals(type.value().toValue())) {
      report.warning(
          "repeated-name",
          type.span(),
          "'%s' is defined at %s too, and that one counts",
          type.name(),
          earlier.span());
    }
  }

  private void addToTopology(String section, Yaml.Entry entry) {
    Yaml.Entry earlier = put(section, entry);
    if (earlier != null) {
      report.error(
          "repeated-name",
          entry.span(),
          "'%s' is already defined at %s",
          entry.name(),
          earlier.span());
    }
  }

  /** Gives the namesake that was there, which stays. */
  private Yaml.@Nullable Entry put(String section, Yaml.Entry entry) {
    return sections
        .computeIfAbsent(section, any -> new LinkedHashMap<>())
        .putIfAbsent(entry.name(), entry);
  }
}
