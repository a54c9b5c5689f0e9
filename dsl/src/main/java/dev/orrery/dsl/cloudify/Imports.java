package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.imports.ImportResolver;
import dev.orrery.dsl.imports.Place;
import dev.orrery.dsl.imports.Reach;
import dev.orrery.dsl.imports.Trail;
import dev.orrery.dsl.imports.Unreachable;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.yaml.Source;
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
  record Loaded(
      List<Document> documents,
      Set<String> blueprintNamespaces,
      boolean complete,
      Sources sources) {}

  private final DslVersion version;
  private final ImportResolver resolver;
  private final Trail trail;
  private final Report report;
  private final List<Document> documents = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final Map<String, Optional<Document>> parsed = new HashMap<>();
  private final Set<List<String>> loaded = new HashSet<>();
  private final Map<String, String> blueprintByPrefix = new HashMap<>();
  private boolean complete = true;

  private Imports(DslVersion version, Reach reach, Trail trail, Report report) {
    this.version = version;
    this.resolver = new ImportResolver(reach, trail);
    this.trail = trail;
    this.report = report;
  }

  static Loaded load(
      Path mainFile, Source text, Document main, DslVersion version, Reach reach, Report report) {
    Place.OnDisk place = Place.OnDisk.at(mainFile);
    Trail trail = new Trail(place);
    trail.read(place, text);
    Imports imports = new Imports(version, reach, trail, report);
    imports.documents.add(main);
    imports.places.add(place);
    imports.parsed.put(place.identity(), Optional.of(main));
    imports.loaded.add(List.of(place.identity(), ""));
    for (int next = 0; next < imports.documents.size(); next++) {
      imports.visit(imports.documents.get(next), imports.places.get(next), next == 0);
    }
    return new Loaded(
        imports.documents, imports.blueprintByPrefix.keySet(), imports.complete, trail.sources());
  }

  private void visit(Document importer, Place from, boolean isMain) {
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
      complete &= problem.isEmpty() && follow(entry, importer, from);
    }
  }

  /** Returns whether the file could be read. */
  private boolean follow(Import entry, Document importer, Place from) {
    try {
      Place place =
          resolver.resolve(
              entry.written(), entry.location(), from, importer.prefix() + entry.prefix());
      trail.followed(from, entry.location(), place);
      Optional<Document> read = parsed.computeIfAbsent(place.identity(), key -> read(entry, place));
      read.ifPresent(document -> add(entry, place, document, importer));
      return read.isPresent();
    } catch (Unreachable e) {
      report.add(e.at(entry.span()));
      return false;
    }
  }

  private Optional<Document> read(Import entry, Place place) {
    Optional<Source> text =
        place.read(problem -> report.add(problem.at(Optional.of(entry.span())).withCode(13)));
    text.ifPresent(source -> trail.read(place, source));
    return text.flatMap(source -> Document.read(source, report));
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

  private void add(Import entry, Place place, Document document, Document importer) {
    if (document.isBaseTypes() && !entry.namespace().isEmpty()) {
      report.add(
          invalidNamespace(entry, "the base types cannot have a namespace", 214)
              .withHint("remove '" + entry.prefix() + "'"));
    }
    String prefix = document.isBaseTypes() ? "" : importer.prefix() + entry.prefix();
    if (loaded.add(List.of(place.identity(), prefix))) {
      places.add(place);
      checkVersion(document.root(), entry);
      documents.add(
          document
              .withPrefix(prefix)
              .withRoot(Plugins.configure(document.root(), entry.properties(), report)));
    }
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
