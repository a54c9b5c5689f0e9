package dev.orrery.dsl.tosca.syntax;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;

/** Short ways to add to the report. */
@SuppressWarnings("AnnotateFormatMethod")
public // The annotation would be the only use of its library.
record ToscaErrors(DiagnosticReport report) {
  public void error(String name, Span span, String format, Object... arguments) {
    report.add(Diagnostic.error(name, span, String.format(format, arguments)));
  }

  public void warning(String name, Span span, String format, Object... arguments) {
    report.add(Diagnostic.warning(name, span, String.format(format, arguments)));
  }

  /** Reports a name that nothing has, as in "no node template is named 'x'". */
  public void unknown(String what, Yaml reference, Collection<String> known) {
    missing(what, "no %s is named".formatted(what), reference, known);
  }

  /** Reports a name that something lacks, as in "the node 'a' has no capability 'x'". */
  public void lacks(String owner, String what, Yaml reference, Collection<String> known) {
    missing(what, "%s has no %s".formatted(owner, what), reference, known);
  }

  private void missing(String what, String start, Yaml reference, Collection<String> known) {
    String typed = reference.toValue().display();
    String name = "unknown-" + what.replaceFirst(" (template|or .*)", "").replace(' ', '-');
    Diagnostic unknown = Diagnostic.error(name, reference.span(), start + " '" + typed + "'");
    report.add(
        (known.isEmpty() ? unknown : unknown.withHint("the choices are " + MessageText.some(known)))
            .suggestClosest(typed, known));
  }
}
