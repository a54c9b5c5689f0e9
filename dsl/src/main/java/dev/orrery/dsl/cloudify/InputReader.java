package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ConstraintCheck;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Map;
import java.util.Optional;

/** Reads a blueprint's inputs, and holds their defaults to their constraints. */
final class InputReader {
  private InputReader() {}

  static Map<String, Parameter> resolve(
      Yaml section, ParameterDeclarations declarations, DiagnosticReport report) {
    Map<String, Parameter> inputs = declarations.parameters(section);
    inputs.forEach(
        (name, input) -> {
          Yaml written = section.get(name).get("default");
          if (!written.isNull()) {
            ConstraintCheck.check(
                    "the default of '" + name + "'", input, input.defaultValue().orElseThrow())
                .stream()
                // Such a constraint does not make the blueprint wrong; instantiation refuses it.
                .filter(problem -> !problem.name().equals(ConstraintCheck.UNSUPPORTED))
                .forEach(problem -> report.add(problem.at(Optional.of(written.span()))));
          }
        });
    return inputs;
  }
}
