package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.imports.FileLocation;
import dev.orrery.dsl.imports.ImportContext;
import dev.orrery.dsl.imports.ImportResolver;
import dev.orrery.dsl.imports.ReadLog;
import dev.orrery.dsl.imports.UnresolvedImport;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.SourceText;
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
final class ImportLoader {
  private static final int MOST_FILES = 1000;

  /**
   * All files of a blueprint.
   *
   * @param documents the main file first
   * @param blueprintNamespaces the prefixes that {@code blueprint:} imports have
   * @param complete whether every import could be read
   */
  record Loaded(
      List<BlueprintDocument> documents,
      Set<String> blueprintNamespaces,
      boolean complete,
      Sources sources) {}

  private final DslVersion version;
  private final ImportResolver resolver;
  private final ReadLog readLog;
  private final DiagnosticReport report;
  private final List<BlueprintDocument> documents = new ArrayList<>();
  private final List<FileLocation> places = new ArrayList<>();
  private final Map<String, Optional<BlueprintDocument>> parsed = new HashMap<>();
  private final Map<List<String>, Integer> indexes = new HashMap<>();
  private final Map<String, String> blueprintByPrefix = new HashMap<>();
  private boolean complete = true;

  private ImportLoader(
      DslVersion version, ImportContext context, ReadLog readLog, DiagnosticReport report) {
    this.version = version;
    this.resolver = new ImportResolver(context, readLog, version.number());
    this.readLog = readLog;
    this.report = report;
  }

  static Loaded load(
      Path mainFile,
      SourceText text,
      BlueprintDocument main,
      DslVersion version,
      ImportContext context,
      DiagnosticReport report) {
    FileLocation.OnDisk place = FileLocation.OnDisk.at(mainFile);
    ReadLog readLog = new ReadLog(place);
    readLog.read(place, text);
    ImportLoader imports = new ImportLoader(version, context, readLog, report);
    imports.documents.add(main);
    imports.places.add(place);
    imports.parsed.put(place.identity(), Optional.of(main));
    imports.indexes.put(List.of(place.identity(), ""), 0);
    for (int next = 0; next < imports.documents.size(); next++) {
      imports.visit(imports.documents.get(next), imports.places.get(next), next == 0);
    }
    return new Loaded(
        imports.documents, imports.blueprintByPrefix.keySet(), imports.complete, readLog.sources());
  }

  private void visit(BlueprintDocument importer, FileLocation from, boolean isMain) {
    List<ImportEntry> entries = ImportEntry.listedIn(importer.root(), version, report);
    Yaml list = importer.root().get("imports");
    complete &=
        list.isNull() || (list instanceof Yaml.Sequence && entries.size() == list.items().size());
    Set<String> listed = new HashSet<>();
    for (ImportEntry entry : entries) {
      if (!listed.add(entry.written()) && isMain) {
        report.add(
            Diagnostic.error(
                    "repeated-import", entry.span(), "'" + entry.written() + "' is imported twice")
                .withCode(2)
                .withHint("remove one of the two"));
      }
      Optional<Diagnostic> problem = problemOf(entry, importer.prefix() + entry.prefix());
      problem.ifPresent(report::add);
      complete &= problem.isEmpty() && follow(entry, importer, from);
    }
  }

  /** Returns whether the file could be read. */
  private boolean follow(ImportEntry entry, BlueprintDocument importer, FileLocation from) {
    try {
      FileLocation location =
          resolver.resolve(
              entry.written(), entry.location(), from, importer.prefix() + entry.prefix());
      readLog.followed(from, entry.location(), location);
      Optional<BlueprintDocument> read =
          parsed.computeIfAbsent(location.identity(), key -> read(entry, location));
      read.ifPresent(document -> add(entry, location, document, importer));
      return read.isPresent();
    } catch (UnresolvedImport e) {
      report.add(e.at(entry.span()));
      return false;
    }
  }

  private Optional<BlueprintDocument> read(ImportEntry entry, FileLocation location) {
    Optional<SourceText> text =
        location.read(problem -> report.add(problem.at(Optional.of(entry.span())).withCode(13)));
    text.ifPresent(source -> readLog.read(location, source));
    return text.flatMap(source -> BlueprintDocument.read(source, report));
  }

  private Optional<Diagnostic> problemOf(ImportEntry entry, String prefix) {
    if (documents.size() > MOST_FILES) {
      String message = "the blueprint imports more than " + MOST_FILES + " files";
      return Optional.of(
          Diagnostic.error("too-large", documents.get(0).start(), message)
              .withHint("a file that imports itself in a namespace never ends"));
    }
    if (entry.namespace().contains(ImportEntry.DELIMITER)) {
      return Optional.of(invalidNamespace(entry, "a namespace cannot hold '--'", 212));
    }
    if (!entry.location().startsWith(ImportResolver.BLUEPRINT)) {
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

  private void add(
      ImportEntry entry,
      FileLocation location,
      BlueprintDocument document,
      BlueprintDocument importer) {
    if (document.isBaseTypes() && !entry.namespace().isEmpty()) {
      report.add(
          invalidNamespace(entry, "the base types cannot have a namespace", 214)
              .withHint("remove '" + entry.prefix() + "'"));
    }
    String prefix = document.isBaseTypes() ? "" : importer.prefix() + entry.prefix();
    int index = indexes.computeIfAbsent(List.of(location.identity(), prefix), any -> places.size());
    if (index == places.size()) {
      places.add(location);
      checkVersion(document.root(), entry);
      Yaml root = InstalledTypes.completed(document.root(), location.identity());
      documents.add(new BlueprintDocument(root, document.start(), prefix));
    }
    // Several files may import a plugin, and any of them may set its properties.
    BlueprintDocument added = documents.get(index);
    documents.set(
        index,
        added.withRoot(PluginDeclarations.configure(added.root(), entry.properties(), report)));
  }

  private void checkVersion(Yaml root, ImportEntry entry) {
    DslVersion stated = DslVersion.statedIn(root, report).orElse(version);
    if (version.isBefore(stated)) {
      String message =
          "this import is written in %s, and the main file states %s"
              .formatted(stated.written(), version.written());
      report.add(
          Diagnostic.error("newer-import", entry.span(), message)
              .withCode(28)
              .withHint("raise the main file's " + DslVersion.KEY));
    }
  }

  private static Diagnostic invalidNamespace(ImportEntry entry, String message, int code) {
    return Diagnostic.error("invalid-namespace", entry.span(), message).withCode(code);
  }
}
