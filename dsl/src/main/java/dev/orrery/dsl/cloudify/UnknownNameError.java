package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.library.MissingTypes;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;
import java.util.Optional;

/** The error for a reference to a name that nothing defines. */
final class UnknownNameError {
  private UnknownNameError() {}

  /**
   * The name in the reference, if it is a known one.
   *
   * @param what as in "no node type is named"; it gives the error its name, too
   */
  static Optional<String> check(
      Yaml reference, String what, int code, Collection<String> known, DiagnosticReport report) {
    Optional<String> name = reference.text();
    if (name.isEmpty() || known.contains(name.get())) {
      return name;
    }
    String errorName = "unknown-" + what.replace(" template", "").replace(' ', '-');
    String message = "no " + what + " is named '" + name.get() + "'";
    Optional<String> omitted =
        name.filter(any -> what.endsWith("type")).flatMap(MissingTypes::reasonFor);
    if (omitted.isPresent()) {
      report.add(
          Diagnostic.error(errorName, reference.span(), message + ": " + omitted.get())
              .withCode(code)
              .withHint("add the plugin with 'plugins install', and import it as plugin:NAME"));
      return Optional.empty();
    }
    Diagnostic unknown = Diagnostic.error(errorName, reference.span(), message).withCode(code);
    if (name.get().startsWith("cloudify.")) {
      unknown =
          unknown.withHint(
              "is the file that defines it imported? The base types are in cloudify/types/types.yaml");
    } else if (!known.isEmpty()) {
      unknown = unknown.withHint("the choices are " + MessageText.some(known));
    }
    report.add(unknown.suggestClosest(name.get(), known));
    return Optional.empty();
  }
}
