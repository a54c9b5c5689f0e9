package dev.orrery.dsl.tosca.load;

import static dev.orrery.dsl.tosca.load.ShortFormExpander.TEXT;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.grammar.Shape;
import dev.orrery.dsl.grammar.ShapeCheck;
import dev.orrery.dsl.imports.FileLocation;
import dev.orrery.dsl.imports.ImportContext;
import dev.orrery.dsl.imports.ImportResolver;
import dev.orrery.dsl.imports.ReadLog;
import dev.orrery.dsl.imports.UnresolvedImport;
import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.syntax.ToscaVersion;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import dev.orrery.dsl.yaml.YamlReader;
import dev.orrery.dsl.yaml.YamlVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Loads a template's files, each once for each prefix that it is imported with. */
public final class TemplateLoader {
  private static final int MOST_FILES = 1000;
  private static final Shape.Fields IMPORT =
      Shape.Fields.NONE
          .required("file", TEXT)
          .optional("repository", TEXT)
          .optional("namespace_prefix", TEXT)
          .optional("namespace_uri", TEXT)
          .optional("description", TEXT);

  /**
   * One file.
   *
   * @param prefix what stands before the names of its types, such as {@code db:}
   */
  public record Document(Yaml root, FileLocation where, String prefix) {}

  private final Path archiveRoot;
  private final ReadLog readLog;
  private final ImportResolver resolver;
  private final DiagnosticReport report;
  private final List<Document> all = new ArrayList<>();
  private final Set<List<String>> loaded = new HashSet<>();
  private final Map<String, String> repositories = new HashMap<>();
  private boolean complete = true;

  public TemplateLoader(
      Path mainFile, SourceText text, Yaml root, ImportContext context, DiagnosticReport report) {
    FileLocation.OnDisk main = FileLocation.OnDisk.at(mainFile);
    this.archiveRoot = ArchiveRoot.of(mainFile);
    this.readLog = new ReadLog(main);
    this.resolver = new ImportResolver(context, readLog, "");
    this.report = report;
    readLog.read(main, text);
    all.add(new Document(root, main, ""));
    loaded.add(List.of(main.identity(), ""));
    for (int next = 0; next < all.size(); next++) {
      visit(all.get(next));
    }
    FileLocation normative = new FileLocation.BuiltIn("tosca", "tosca", TemplateLoader::normative);
    all.add(
        new Document(
            YamlReader.read(normative(), YamlVersion.V1_2, report).orElseThrow(), normative, ""));
  }

  private static SourceText normative() {
    return new SourceText(
        BuiltInLibrary.nameOf("TOSCA types"),
        BuiltInLibrary.resource(TemplateLoader.class, "normative.yaml"));
  }

  /** The main file first, and the normative types last. */
  public List<Document> all() {
    return all;
  }

  /** Whether every import could be read. */
  public boolean isComplete() {
    return complete;
  }

  public Sources sources() {
    return readLog.sources();
  }

  private void visit(Document importer) {
    for (Yaml.Entry repository : importer.root().get("repositories").entries()) {
      repository
          .value()
          .text()
          .or(repository.get("url")::text)
          .ifPresent(url -> repositories.putIfAbsent(repository.name(), url));
    }
    for (Yaml item : importer.root().get("imports").items()) {
      Yaml entry = new ShapeCheck(report).run(longForm(item), IMPORT, "an import");
      complete &= entry.get("file").text().isPresent() && follow(entry, importer);
    }
  }

  /** An import is a path or a dict, either of which may stand under a name. */
  private static Yaml longForm(Yaml item) {
    Yaml inner =
        item.entries().size() == 1 && Collections.disjoint(item.names(), IMPORT.fields().keySet())
            ? item.entries().iterator().next().value()
            : item;
    return inner.text().isPresent() ? YamlNodes.under("file", inner) : inner;
  }

  private boolean follow(Yaml entry, Document importer) {
    Yaml file = entry.get("file");
    String written = file.text().orElseThrow();
    Optional<String> repository = entry.get("repository").text();
    if (written.equals("aria-1.0")) {
      return true;
    } else if (repository.isPresent() && !repositories.containsKey(repository.get())) {
      report.unknown("repository", entry.get("repository"), repositories.keySet());
      return false;
    } else if (all.size() > MOST_FILES) {
      report.error("too-large", file.span(), "the template imports more than %d files", MOST_FILES);
      return false;
    }
    String location =
        repository
            .map(repositories::get)
            .map(url -> TemplateFiles.inRepository(url, written))
            .orElseGet(() -> fromArchiveRoot(written, importer.where()));
    String prefix =
        importer.prefix() + entry.get("namespace_prefix").text().map(name -> name + ":").orElse("");
    try {
      FileLocation where = resolver.resolve(written, location, importer.where(), prefix);
      readLog.followed(importer.where(), written, where);
      return !loaded.add(List.of(where.identity(), prefix)) || read(where, prefix, file.span());
    } catch (UnresolvedImport e) {
      report.add(e.at(file.span()));
      return false;
    }
  }

  private String fromArchiveRoot(String written, FileLocation importer) {
    return written.startsWith("/") && importer instanceof FileLocation.OnDisk
        ? archiveRoot + written
        : written;
  }

  private boolean read(FileLocation where, String prefix, Span importedAt) {
    Optional<SourceText> text =
        where.read(problem -> report.add(problem.at(Optional.of(importedAt))));
    text.ifPresent(source -> readLog.read(where, source));
    Optional<Yaml> root = text.flatMap(source -> YamlReader.read(source, YamlVersion.V1_2, report));
    root.ifPresent(
        sections -> {
          ToscaVersion.of(sections.get(ToscaVersion.KEY), report);
          all.add(new Document(sections, where, prefix));
        });
    return root.isPresent();
  }
}
