package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Joins the sections of all files into one document. */
final class DocumentMerger {
  private static final Set<String> MAIN_FILE_ONLY =
      Set.of(DslVersion.KEY, "imports", "dsl_definitions");
  private static final Set<String> BY_NAME =
      Set.of(
          "node_types",
          "relationships",
          "data_types",
          "plugins",
          "workflows",
          "groups",
          "policy_types",
          "policy_triggers");
  private static final Set<String> BY_NAME_FROM_1_3 =
      Set.of(
          "inputs",
          "outputs",
          "node_templates",
          "capabilities",
          "labels",
          "blueprint_labels",
          "resource_tags");
  private static final Set<String> EARLIER_WINS =
      Set.of("labels", "blueprint_labels", "resource_tags");

  private final DslVersion version;
  private final DiagnosticReport report;
  private final Map<String, Yaml.Entry> sections = new LinkedHashMap<>();

  private DocumentMerger(DslVersion version, DiagnosticReport report) {
    this.version = version;
    this.report = report;
  }

  static Yaml run(List<BlueprintDocument> documents, DslVersion version, DiagnosticReport report) {
    DocumentMerger merge = new DocumentMerger(version, report);
    Yaml main = documents.get(0).root();
    merge.sections.putAll(main.byName());
    for (BlueprintDocument imported : documents.subList(1, documents.size())) {
      imported.root().entries().stream()
          .filter(section -> !MAIN_FILE_ONLY.contains(section.name()))
          .forEach(section -> merge.add(section, imported.isBaseTypes()));
    }
    return new Yaml.Mapping(merge.sections, main.span());
  }

  private void add(Yaml.Entry section, boolean fromBaseTypes) {
    String name = section.name();
    Yaml.Entry earlier = sections.get(name);
    if (earlier == null || earlier.value().isNull()) {
      sections.put(name, section);
    } else if (BY_NAME.contains(name) || BY_NAME_FROM_1_3.contains(name)) {
      if (BY_NAME_FROM_1_3.contains(name) && version.isBefore(DslVersion.V1_3)) {
        report.add(
            unmergeable(section, earlier)
                .withHint("from " + DslVersion.V1_3.written() + " on it may"));
      }
      sections.put(
          name, earlier.withValue(byName(name, earlier.value(), section.value(), fromBaseTypes)));
    } else if (name.equals("policies") || name.equals("deployment_settings")) {
      report.add(unmergeable(section, earlier).withHint("move them into one file"));
    }
  }

  private static Diagnostic unmergeable(Yaml.Entry section, Yaml.Entry earlier) {
    return Diagnostic.error(
            "repeated-section",
            section.span(),
            "'%s' may not stand in several files, and is also at %s"
                .formatted(section.name(), earlier.span()))
        .withCode(3);
  }

  /** A section of the wrong kind is passed on in place of the merged one, for the shape check. */
  private Yaml byName(String section, Yaml earlier, Yaml later, boolean laterWins) {
    if (!(earlier instanceof Yaml.Mapping) || later.isNull()) {
      return earlier;
    }
    if (!(later instanceof Yaml.Mapping)) {
      return later;
    }
    Map<String, Yaml.Entry> merged = new LinkedHashMap<>(earlier.byName());
    for (Yaml.Entry entry : later.entries()) {
      merged.merge(
          entry.name(),
          entry,
          (first, second) ->
              laterWins || entry.name().startsWith("cloudify.")
                  ? second
                  : namesakes(section, first, second));
    }
    return new Yaml.Mapping(merged, earlier.span());
  }

  private Yaml.Entry namesakes(String section, Yaml.Entry earlier, Yaml.Entry later) {
    if (section.equals("workflows")) {
      return earlier.withValue(withMissingKeys(earlier.value(), later.value()));
    }
    if (section.equals("node_templates") && (isExtension(earlier) || isExtension(later))) {
      return extended(earlier, later);
    }
    boolean builtIn = BuiltInLibrary.holds(earlier.span());
    // Built-in files that declare one plugin declare it alike.
    if (!EARLIER_WINS.contains(section) && !(builtIn && BuiltInLibrary.holds(later.span()))) {
      String message =
          "'%s' is already defined %s"
              .formatted(
                  later.name(), builtIn ? "by the built-in library" : "at " + earlier.span());
      report.add(
          Diagnostic.error("repeated-name", later.span(), message)
              .withCode(4)
              .withHint("rename one, or import its file in a namespace"));
    }
    return earlier;
  }

  private static Yaml withMissingKeys(Yaml workflow, Yaml other) {
    if (!(workflow instanceof Yaml.Mapping)) {
      return workflow;
    }
    Map<String, Yaml.Entry> keys = new LinkedHashMap<>(workflow.byName());
    other.byName().forEach(keys::putIfAbsent);
    return new Yaml.Mapping(keys, workflow.span());
  }

  private static boolean isExtension(Yaml.Entry template) {
    return template.value().names().size() == 1
        && template.get("relationships") instanceof Yaml.Sequence;
  }

  private static Yaml.Entry extended(Yaml.Entry earlier, Yaml.Entry later) {
    Yaml.Entry whole = isExtension(later) ? earlier : later;
    Yaml own = whole.get("relationships");
    if (!own.isNull() && !(own instanceof Yaml.Sequence)) {
      return whole;
    }
    List<Yaml> all =
        Stream.concat(
                earlier.get("relationships").items().stream(),
                later.get("relationships").items().stream())
            .toList();
    return whole.withValue(whole.value().with("relationships", new Yaml.Sequence(all, own.span())));
  }
}
