package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlReader;
import java.util.Optional;

/**
 * One file of a blueprint.
 *
 * @param prefix what its namespace puts before names, such as {@code outer--inner--}
 */
record BlueprintDocument(Yaml root, Span start, String prefix) {
  static Optional<BlueprintDocument> read(SourceText source, DiagnosticReport report) {
    return YamlReader.read(source, report).flatMap(root -> of(root, source, report));
  }

  static Optional<BlueprintDocument> of(Yaml root, SourceText source, DiagnosticReport report) {
    if (root instanceof Yaml.Mapping) {
      return Optional.of(new BlueprintDocument(root, source.start(), ""));
    }
    String message = "a blueprint must be a dict of sections, not " + MessageText.a(root.kind());
    report.add(Diagnostic.error("wrong-kind", root.span(), message).withCode(1));
    return Optional.empty();
  }

  /** Whether this is the file that all other types derive from. */
  boolean isBaseTypes() {
    return root.get("node_types").names().contains("cloudify.nodes.Root");
  }

  BlueprintDocument withRoot(Yaml other) {
    return new BlueprintDocument(other, start, prefix);
  }
}
