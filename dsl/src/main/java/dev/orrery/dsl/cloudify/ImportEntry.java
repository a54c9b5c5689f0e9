package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;
import java.util.Optional;

/**
 * One entry of a file's {@code imports}.
 *
 * @param written the location with its namespace, as in {@code db--types.yaml}
 * @param properties values for the imported plugin's properties
 */
record ImportEntry(String written, Span span, Yaml properties) {
  static final String DELIMITER = "--";

  static List<ImportEntry> listedIn(Yaml root, DslVersion version, DiagnosticReport report) {
    Yaml list = root.get("imports");
    if (!list.isNull() && !(list instanceof Yaml.Sequence)) {
      String message = "'imports' must be a list, not " + MessageText.a(list.kind());
      report.add(
          Diagnostic.error("wrong-kind", list.span(), message)
              .withCode(1)
              .withHint("begin each import with '- '"));
    }
    return list.items().stream().flatMap(item -> read(item, version, report).stream()).toList();
  }

  private static Optional<ImportEntry> read(
      Yaml item, DslVersion version, DiagnosticReport report) {
    if (item.text().isPresent()) {
      return Optional.of(
          new ImportEntry(item.text().get(), item.span(), Yaml.nothing(item.span())));
    }
    Optional<Yaml.Entry> only =
        item.entries().stream()
            .findFirst()
            .filter(
                entry ->
                    item.entries().size() == 1
                        && (entry.value().isNull() || entry.value() instanceof Yaml.Mapping));
    if (only.isEmpty()) {
      String message = "an import is a location, or one location with a dict of properties";
      report.add(
          Diagnostic.error("invalid-import", item.span(), message)
              .withCode(220)
              .withHint("write 'plugin:NAME' with no space after the colon"));
    } else if (!only.get().value().isNull()) {
      version.gate(DslVersion.V1_5, "an import with properties", item.span(), report);
    }
    return only.map(entry -> new ImportEntry(entry.name(), entry.span(), entry.value()));
  }

  /** Empty when there is none. Dashes inside a URL end no namespace. */
  String namespace() {
    int url = written.indexOf("://");
    int end = written.lastIndexOf(DELIMITER, url < 0 ? written.length() : url);
    return written.substring(0, Math.max(0, end));
  }

  String location() {
    return namespace().isEmpty()
        ? written
        : written.substring(namespace().length() + DELIMITER.length());
  }

  String prefix() {
    return namespace().isEmpty() ? "" : namespace() + DELIMITER;
  }
}
