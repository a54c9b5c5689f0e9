package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashSet;
import java.util.Set;

/** Warns of inputs that nothing reads, since a value given for one changes nothing. */
final class UnusedInputs {
  private final Set<String> read = new HashSet<>();
  private boolean computedName;

  private UnusedInputs() {}

  /** Looks at the text and not the plan, because a type that no template uses still counts. */
  static void check(Yaml blueprint, DiagnosticReport report) {
    UnusedInputs inputs = new UnusedInputs();
    inputs.visit(blueprint);
    for (Yaml.Entry input : blueprint.get("inputs").entries()) {
      if (!inputs.computedName && !inputs.read.contains(input.name())) {
        report.add(
            Diagnostic.warning(
                    "unused-input", input.span(), "nothing reads the input '" + input.name() + "'")
                .withHint("use it with get_input, or remove it"));
      }
    }
  }

  private void visit(Yaml node) {
    node.items().forEach(this::visit);
    node.entries().forEach(entry -> visit(entry.value()));
    ExpressionReader.callIn(node)
        .filter(call -> call.name().equals(Intrinsic.GET_INPUT.written()))
        .ifPresent(call -> note(call.value().items().stream().findFirst().orElse(call.value())));
  }

  private void note(Yaml name) {
    computedName |= !(name instanceof Yaml.Scalar);
    read.add(name.display());
  }
}
