package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.yaml.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Loads a blueprint's files breadth first, each once for each namespace that it is imported in. */
final class Imports {
  private static final int MOST_FILES = 1000;

  /**
   * All files of a blueprint.
   *
   * @param documents the main file first
   * @param blueprintNamespaces the prefixes that {@code blueprint:} imports have
   * @param complete whether every import could be read
   */
  record Loaded(List<Document> documents, Set<String> blueprintNamespaces, boolean complete) {}

  private final DslVersion version;
  private final ImportResolver resolver;
  private final Report report;
  private final List<Document> documents = new ArrayList<>();
  private final Map<String, Optional<Document>> parsed = new HashMap<>();
  private final Set<List<String>> loaded = new HashSet<>();
  private final Map<String, String> blueprintByPrefix = new HashMap<>();
  private boolean complete = true;

  private Imports(DslVersion version, ImportResolver resolver, Report report) {
    this.version = version;
    this.resolver = resolver;
    this.report = report;
  }

  static Loaded load(
      Document main, DslVersion version, Map<String, Path> importMap, Report report) {
    Imports imports = new Imports(version, new ImportResolver(importMap, report), report);
    imports.documents.add(main);
    imports.loaded.add(List.of(ImportResolver.identityOf(main.file().orElseThrow()), ""));
    for (int next = 0; next < imports.documents.size(); next++) {
      imports.visit(imports.documents.get(next), next == 0);
    }
    return new Loaded(imports.documents, imports.blueprintByPrefix.keySet(), imports.complete);
  }

  private void visit(Document importer, boolean isMain) {
    List<Import> entries = Import.listedIn(importer.root(), version, report);
    Yaml list = importer.root().get("imports");
    complete &=
        list.isNull() || (list instanceof Yaml.Sequence && entries.size() == list.items().size());
    Set<String> listed = new HashSet<>();
    for (Import entry : entries) {
      if (!listed.add(entry.written()) && isMain) {
        report.add(
            Diagnostic.error(
                    "repeated-import", entry.span(), "'" + entry.written() + "' is imported twice")
                .withCode(2)
                .withHint("remove one of the two"));
      }
      Optional<Diagnostic> problem = problemOf(entry, importer.prefix() + entry.prefix());
      problem.ifPresent(report::add);
      complete &=
          problem.isEmpty()
              && resolver
                  .resolve(entry, importer)
                  .map(target -> add(entry, target, importer))
                  .orElse(false);
    }
  }

  private Optional<Diagnostic> problemOf(Import entry, String prefix) {
    if (documents.size() > MOST_FILES) {
      return Optional.of(
          Diagnostic.error(
                  "too-large",
                  documents.get(0).start(),
                  "the blueprint imports more than " + MOST_FILES + " files")
              .withHint("a file that imports itself in a namespace never ends"));
    }
    if (entry.namespace().contains(Import.DELIMITER)) {
      return Optional.of(invalidNamespace(entry, "a namespace cannot hold '--'", 212));
    }
    if (!entry.location().startsWith("blueprint:")) {
      return Optional.empty();
    }
    if (prefix.isEmpty()) {
      return Optional.of(
          invalidNamespace(entry, "an imported blueprint needs a namespace", 213)
              .withHint("write 'NAME--" + entry.location() + "'"));
    }
    String other = blueprintByPrefix.putIfAbsent(prefix, entry.location());
    return other == null || other.equals(entry.location())
        ? Optional.empty()
        : Optional.of(invalidNamespace(entry, "'" + other + "' has this namespace already", 214));
  }

  /** Returns whether the file could be read. */
  private boolean add(Import entry, ImportResolver.Target target, Document importer) {
    Optional<Document> read =
        parsed.computeIfAbsent(
            target.identity(),
            key ->
                target
                    .source()
                    .get()
                    .flatMap(source -> Document.read(source, target.file(), report)));
    if (read.isEmpty()) {
      return false;
    }
    Document document = read.get();
    if (document.isBaseTypes() && !entry.namespace().isEmpty()) {
      report.add(
          invalidNamespace(entry, "the base types cannot have a namespace", 214)
              .withHint("remove '" + entry.prefix() + "'"));
    }
    String prefix = document.isBaseTypes() ? "" : importer.prefix() + entry.prefix();
    if (loaded.add(List.of(target.identity(), prefix))) {
      checkVersion(document.root(), entry);
      documents.add(
          document
              .withPrefix(prefix)
              .withRoot(Plugins.configure(document.root(), entry.properties(), report)));
    }
    return true;
  }

  private void checkVersion(Yaml root, Import entry) {
    DslVersion.statedIn(root, report)
        .filter(version::isBefore)
        .ifPresent(
            newer ->
                report.add(
                    Diagnostic.error(
                            "newer-import",
                            entry.span(),
                            "this import is written in "
                                + newer.written()
                                + ", and the main file states "
                                + version.written())
                        .withCode(28)
                        .withHint("raise the main file's " + DslVersion.KEY)));
  }

  private static Diagnostic invalidNamespace(Import entry, String message, int code) {
    return Diagnostic.error("invalid-namespace", entry.span(), message).withCode(code);
  }
}
