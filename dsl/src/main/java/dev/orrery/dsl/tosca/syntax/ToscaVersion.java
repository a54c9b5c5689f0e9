package dev.orrery.dsl.tosca.syntax;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Optional;
import java.util.stream.Stream;

/** The versions of the language. Each reads the keys of all, as real templates mix them. */
public enum ToscaVersion {
  V1_0,
  V1_1,
  V1_2,
  V1_3;

  public static final String KEY = "tosca_definitions_version";

  /** Whether the line asks for TOSCA, in a version that exists or not. */
  public static boolean isMeant(Yaml stated) {
    return stated
        .text()
        .filter(text -> text.matches("tosca.*|https?://docs\\.oasis-open\\.org/tosca/.*"))
        .isPresent();
  }

  public static Optional<ToscaVersion> of(Yaml stated, DiagnosticReport report) {
    String text = stated.display();
    Optional<ToscaVersion> found =
        Stream.of(values())
            .filter(each -> text.equals(each.written()) || text.equals(each.uri()))
            .findFirst();
    if (found.isEmpty() && !stated.isNull()) {
      String what = text.startsWith("tosca_2") ? "TOSCA 2.0" : "the version '" + text + "'";
      report.add(
          Diagnostic.error("unsupported-version", stated.span(), what + " is not supported")
              .withHint("the versions are %s to %s".formatted(V1_0.written(), V1_3.written())));
    }
    return found;
  }

  String written() {
    return "tosca_simple_yaml_" + name().substring(1);
  }

  private String uri() {
    return "http://docs.oasis-open.org/tosca/ns/simple/yaml/"
        + name().substring(1).replace('_', '.');
  }
}
