package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.report.Words;
import dev.orrery.dsl.yaml.Source;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlReader;
import java.util.Optional;

/**
 * One file of a blueprint.
 *
 * @param prefix what its namespace puts before names, such as {@code outer--inner--}
 */
record Document(Yaml root, Span start, String prefix) {
  static Optional<Document> read(Source source, Report report) {
    return YamlReader.read(source, report).flatMap(root -> of(root, source, report));
  }

  static Optional<Document> of(Yaml root, Source source, Report report) {
    if (root instanceof Yaml.Mapping) {
      return Optional.of(new Document(root, source.start(), ""));
    }
    report.add(
        Diagnostic.error(
                "wrong-kind",
                root.span(),
                "a blueprint must be a dict of sections, not " + Words.a(root.kind()))
            .withCode(1));
    return Optional.empty();
  }

  /** Whether this is the file that all other types derive from. */
  boolean isBaseTypes() {
    return root.get("node_types").names().contains("cloudify.nodes.Root");
  }

  Document withRoot(Yaml other) {
    return new Document(other, start, prefix);
  }

  Document withPrefix(String other) {
    return new Document(root, start, other);
  }
}
