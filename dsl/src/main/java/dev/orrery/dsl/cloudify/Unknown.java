package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.report.Words;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;
import java.util.Optional;

/** The error for a reference to a name that nothing defines. */
final class Unknown {
  private Unknown() {}

  /**
   * The name in the reference, if it is a known one.
   *
   * @param what as in "no node type is named"; it gives the error its name, too
   */
  static Optional<String> check(
      Yaml reference, String what, int code, Collection<String> known, Report report) {
    Optional<String> name = reference.text();
    if (name.isEmpty() || known.contains(name.get())) {
      return name;
    }
    String errorName = "unknown-" + what.replace(" template", "").replace(' ', '-');
    Diagnostic unknown =
        Diagnostic.error(
                errorName, reference.span(), "no " + what + " is named '" + name.get() + "'")
            .withCode(code);
    if (name.get().startsWith("cloudify.")) {
      unknown =
          unknown.withHint(
              "is the file that defines it imported? The base types are in cloudify/types/types.yaml");
    } else if (!known.isEmpty()) {
      unknown = unknown.withHint("the choices are " + Words.some(known));
    }
    report.add(unknown.suggestClosest(name.get(), known));
    return Optional.empty();
  }
}
