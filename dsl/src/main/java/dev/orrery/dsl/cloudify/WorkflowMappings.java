package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Maps each declared workflow to its plugin's task. */
final class WorkflowMappings {
  private static final List<String> ACTIVITY = List.of("all", "partial", "none");

  private WorkflowMappings() {}

  static Map<String, WorkflowDefinition> resolve(
      Yaml section,
      ParameterDeclarations declarations,
      TaskResolver tasks,
      DiagnosticReport report) {
    Map<String, WorkflowDefinition> workflows = new LinkedHashMap<>();
    for (Yaml.Entry workflow : section.entries()) {
      Map<String, Parameter> parameters =
          new LinkedHashMap<>(declarations.parameters(workflow.get("parameters")));
      Yaml mapping =
          workflow.value() instanceof Yaml.Scalar ? workflow.value() : workflow.get("mapping");
      if (mapping.isText("")) {
        String message = "the workflow '" + workflow.name() + "' has an empty mapping";
        report.add(Diagnostic.error("missing-key", workflow.span(), message).withCode(1));
      }
      Yaml rules = workflow.get("availability_rules");
      for (Yaml state : rules.get("node_instances_active").items()) {
        if (!ACTIVITY.contains(state.display())) {
          String message = "node_instances_active takes " + MessageText.some(ACTIVITY);
          report.add(Diagnostic.error("invalid-availability", state.span(), message).withCode(103));
        }
      }
      tasks
          .resolve(mapping, parameters.keySet(), TaskResolver.Use.WORKFLOW)
          .ifPresent(
              task -> {
                task.added().forEach((name, script) -> parameters.put(name, withDefault(script)));
                workflows.put(
                    workflow.name(),
                    new WorkflowDefinition(
                        task.plugin(),
                        task.task(),
                        parameters,
                        workflow.get("is_cascading").bool().orElse(false),
                        rules.toDict(),
                        Value.Dict.EMPTY));
              });
    }
    return workflows;
  }

  private static Parameter withDefault(Expression value) {
    return Parameter.plain(Optional.empty(), Optional.empty(), true)
        .withDefault(Optional.of(value));
  }
}
