package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.grammar.Shape;
import dev.orrery.dsl.imports.PluginFiles;
import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Arrays;
import java.util.Optional;

/** The versions of the language, oldest first, and the gates that keep features from older ones. */
enum DslVersion implements Shape.Mark {
  V1_0,
  V1_1,
  V1_2,
  V1_3,
  V1_4,
  V1_5;

  static final String KEY = "tosca_definitions_version";

  /** After a mistake it is the newest, so that no gate adds to the noise. */
  static DslVersion ofMainFile(Yaml root, DiagnosticReport report) {
    if (root.get(KEY).isNull()) {
      report.add(
          Diagnostic.error(
                  "missing-version",
                  root.entries().stream().findFirst().map(Yaml.Entry::span).orElse(root.span()),
                  "the main file does not state its " + KEY)
              .withCode(27)
              .withHint("begin it with '" + KEY + ": " + V1_5.written() + "'"));
    }
    return statedIn(root, report).orElse(V1_5);
  }

  static Optional<DslVersion> statedIn(Yaml root, DiagnosticReport report) {
    Yaml stated = root.get(KEY);
    String text = stated.display();
    Optional<DslVersion> version =
        Arrays.stream(values()).filter(each -> each.written().equals(text)).findFirst();
    if (version.isEmpty() && !stated.isNull()) {
      String message = "the version '" + text + "' is not supported";
      report.add(
          Diagnostic.error("unsupported-version", stated.span(), message)
              .withCode(29)
              .withHint(
                  "the versions are %s to %s, and tosca_simple_yaml_1_0 to tosca_simple_yaml_1_3"
                      .formatted(V1_0.written(), V1_5.written())));
    }
    return version;
  }

  String written() {
    return "cloudify_dsl_" + number();
  }

  String number() {
    return name().substring(1);
  }

  boolean isBefore(DslVersion other) {
    return compareTo(other) < 0;
  }

  /**
   * Refuses a feature that came later than this version. The built-in library suits them all, and
   * so do installed plugins, which Cloudify's manager rewrites for older blueprints.
   */
  void gate(DslVersion since, String feature, Span span, DiagnosticReport report) {
    if (isBefore(since)
        && !BuiltInLibrary.holds(span)
        && PluginFiles.ownerOf(span.file()).isEmpty()) {
      String message =
          feature + " needs " + since.written() + ", and the main file states " + written();
      report.add(
          Diagnostic.error("newer-feature", span, message)
              .withCode(102)
              .withHint("raise its " + KEY));
    }
  }

  void gate(Expression.Call call, Origins origins, DiagnosticReport report) {
    DslVersion since =
        switch (call.function()) {
          case CONCAT -> V1_1;
          case MERGE -> V1_3;
          default -> V1_0;
        };
    if (isBefore(since)) {
      origins.of(call).ifPresent(span -> gate(since, call.function().written(), span, report));
    }
  }
}
