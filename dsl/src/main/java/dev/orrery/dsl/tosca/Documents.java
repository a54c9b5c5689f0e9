package dev.orrery.dsl.tosca;

import static dev.orrery.dsl.tosca.Forms.TEXT;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.grammar.Shape;
import dev.orrery.dsl.grammar.ShapeCheck;
import dev.orrery.dsl.imports.ImportResolver;
import dev.orrery.dsl.imports.Place;
import dev.orrery.dsl.imports.Reach;
import dev.orrery.dsl.imports.Trail;
import dev.orrery.dsl.imports.Unreachable;
import dev.orrery.dsl.library.Library;
import dev.orrery.dsl.yaml.Source;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlReader;
import dev.orrery.dsl.yaml.YamlVersion;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Loads a template's files, each once for each prefix that it is imported with. */
final class Documents {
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
  record Document(Yaml root, Place place, String prefix) {}

  private final Path archiveRoot;
  private final Trail trail;
  private final ImportResolver resolver;
  private final Mistakes mistakes;
  private final List<Document> all = new ArrayList<>();
  private final Set<List<String>> loaded = new HashSet<>();
  private final Map<String, String> repositories = new HashMap<>();
  private boolean complete = true;

  Documents(Path mainFile, Source text, Yaml root, Reach reach, Mistakes mistakes) {
    Place.OnDisk main = Place.OnDisk.at(mainFile);
    this.archiveRoot = ArchiveRoot.of(mainFile);
    this.trail = new Trail(main);
    this.resolver = new ImportResolver(reach, trail);
    this.mistakes = mistakes;
    trail.read(main, text);
    all.add(new Document(root, main, ""));
    loaded.add(List.of(main.identity(), ""));
    for (int next = 0; next < all.size(); next++) {
      visit(all.get(next));
    }
    Place normative = new Place.BuiltIn("tosca", "tosca", Documents::normative);
    all.add(
        new Document(
            YamlReader.read(normative(), YamlVersion.V1_2, mistakes.report()).orElseThrow(),
            normative,
            ""));
  }

  private static Source normative() {
    try (InputStream in =
        Objects.requireNonNull(Documents.class.getResourceAsStream("normative.yaml"))) {
      return new Source(
          Library.nameOf("TOSCA types"), new String(in.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The main file first, and the normative types last. */
  List<Document> all() {
    return all;
  }

  /** Whether every import could be read. */
  boolean isComplete() {
    return complete;
  }

  Sources sources() {
    return trail.sources();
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
      Yaml entry =
          ShapeCheck.run(
              longForm(item),
              IMPORT,
              "an import",
              (mark, node, label, heading) -> {},
              mistakes.report());
      complete &= entry.get("file").text().isPresent() && follow(entry, importer);
    }
  }

  /** An import is a path or a dict, either of which may stand under a name. */
  private static Yaml longForm(Yaml item) {
    Yaml inner =
        item.entries().size() == 1 && Collections.disjoint(item.names(), IMPORT.fields().keySet())
            ? item.entries().iterator().next().value()
            : item;
    return inner.text().isPresent() ? Nodes.under("file", inner) : inner;
  }

  private boolean follow(Yaml entry, Document importer) {
    Yaml file = entry.get("file");
    String written = file.text().orElseThrow();
    Optional<String> repository = entry.get("repository").text();
    if (written.equals("aria-1.0")) {
      return true;
    } else if (repository.isPresent() && !repositories.containsKey(repository.get())) {
      mistakes.unknown("repository", entry.get("repository"), repositories.keySet());
      return false;
    } else if (all.size() > MOST_FILES) {
      mistakes.error(
          "too-large", file.span(), "the template imports more than %d files", MOST_FILES);
      return false;
    }
    String location =
        repository
            .map(
                name ->
                    String.valueOf(repositories.get(name)).replaceFirst("/*$", "/")
                        + written.replaceFirst("^/+", ""))
            .orElseGet(() -> fromArchiveRoot(written, importer.place()));
    String prefix =
        importer.prefix() + entry.get("namespace_prefix").text().map(name -> name + ":").orElse("");
    try {
      Place place = resolver.resolve(written, location, importer.place(), prefix);
      trail.followed(importer.place(), written, place);
      return !loaded.add(List.of(place.identity(), prefix)) || read(place, prefix, file.span());
    } catch (Unreachable e) {
      mistakes.report().add(e.at(file.span()));
      return false;
    }
  }

  private String fromArchiveRoot(String written, Place importer) {
    return written.startsWith("/") && importer instanceof Place.OnDisk
        ? archiveRoot + written
        : written;
  }

  private boolean read(Place place, String prefix, Span importedAt) {
    Optional<Source> text =
        place.read(problem -> mistakes.report().add(problem.at(Optional.of(importedAt))));
    text.ifPresent(source -> trail.read(place, source));
    Optional<Yaml> root =
        text.flatMap(source -> YamlReader.read(source, YamlVersion.V1_2, mistakes.report()));
    root.ifPresent(
        sections -> {
          Version.of(sections.get(Version.KEY), mistakes.report());
          all.add(new Document(sections, place, prefix));
        });
    return root.isPresent();
  }
}
