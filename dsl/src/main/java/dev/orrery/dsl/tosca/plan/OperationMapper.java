package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.json.ImplementationInputsCodec;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Maps operations to tasks: a plugin's, or Orrery's own for scripts and playbooks. */
record OperationMapper(
    FunctionTranslator functions,
    PluginPolicies plugins,
    OperationFiles files,
    OperationHosts hosts,
    OutputMappings outputs,
    ValueCheck values,
    DiagnosticReport report) {
  /** The mapped operations of a node, or of one side of a relationship, by their planned names. */
  Map<String, Operation> of(ToscaType owner, FunctionScope scope, boolean onTarget) {
    Map<String, Operation> mapped = new LinkedHashMap<>();
    for (InterfaceOperation operation : InterfaceOperation.allOf(owner)) {
      if (scope.relationship().isEmpty() || operation.planned().onTarget() == onTarget) {
        map(operation, scope).ifPresent(each -> mapped.put(operation.planned().full(), each));
      }
    }
    return mapped;
  }

  /** The inputs are checked even if nothing implements the operation. */
  private Optional<Operation> map(InterfaceOperation operation, FunctionScope scope) {
    Map<String, FieldDefinition> fields = new LinkedHashMap<>(operation.inputs());
    fields.replaceAll(this::completed);
    Map<String, Expression> inputs =
        functions.of(fields, scope, "input", "the operation '%s'".formatted(operation.name()));
    if (!operation.isImplemented()) {
      return Optional.empty();
    }
    Yaml implementation = operation.definition().implementation();
    List<ImplementationInputs.Output> kept = outputs.of(operation, scope);
    String path = files.pathOf(implementation.get("primary"), scope);
    Optional<PluginPolicies.Task> task = plugins.taskOf(path, files.exists(path));
    inputs.putAll(
        new DependencySettings(functions, report).of(implementation, task.isPresent(), scope));
    List<ImplementationInputs.File> dependencies = files.dependencies(implementation, scope);
    Optional<Duration> timeout = timeoutIn(implementation.get("timeout"));
    if (task.isPresent()) {
      return Optional.of(
          Operation.central(task.get().plugin(), task.get().name(), inputs, timeout));
    }
    boolean isPlaybook = path.matches("(?i).*\\.ya?ml");
    ImplementationInputs added =
        new ImplementationInputs(
            Stream.concat(dependencies.stream(), files.artifacts(operation, fields, scope))
                .distinct()
                .toList(),
            kept,
            hosts.of(operation, isPlaybook, scope));
    inputs.put("script_path", Expression.text(path));
    inputs.putAll(ImplementationInputsCodec.write(added));
    String runner = isPlaybook ? "playbook" : "script";
    return Optional.of(Operation.central(ImplementationInputs.PLUGIN, runner, inputs, timeout));
  }

  private FieldDefinition completed(String input, FieldDefinition field) {
    String label = "the input '" + input + "'";
    return field
        .given()
        .map(value -> field.holding(values.complete(value, field, label, false)))
        .orElse(field);
  }

  private Optional<Duration> timeoutIn(Yaml written) {
    if (!(written.toValue() instanceof Value.Int seconds)) {
      return Optional.empty();
    }
    if (seconds.value().signum() < 0 || seconds.value().bitLength() >= Integer.SIZE) {
      report.error(
          "out-of-range", written.span(), "'timeout' is 0 to %d seconds", Integer.MAX_VALUE);
    }
    return Optional.of(Duration.ofSeconds(seconds.value().intValue()));
  }
}
