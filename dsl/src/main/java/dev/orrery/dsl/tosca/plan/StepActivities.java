package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Activity;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Call;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.CallOperation;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Delegate;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Inline;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.RelationshipEnd;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.SetState;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one step of a workflow does, with its names resolved for each node that it targets. */
record StepActivities(
    Yaml workflows,
    EntityResolver entities,
    FunctionTranslator functions,
    OperationHosts hosts,
    DiagnosticReport report) {
  private static final List<String> STATES =
      List.of(
          "initial",
          "creating",
          "created",
          "configuring",
          "configured",
          "starting",
          "started",
          "stopping",
          "stopped",
          "deleting",
          "deleted",
          "error");
  private static final List<String> DELEGATES =
      List.of("deploy", "undeploy", "install", "uninstall");

  /** None if it is malformed. */
  Optional<Activity> of(
      Yaml activity, Yaml step, List<FunctionScope> targets, Set<String> parameters) {
    if (activity.entries().size() != 1) {
      report.error(
          "wrong-kind",
          activity.span(),
          "an activity is one of set_state, call_operation, delegate and inline");
      return Optional.empty();
    }
    Yaml.Entry only = activity.entries().iterator().next();
    if (!only.name().equals("inline") && step.get("target").isNull()) {
      report.error(
          "missing-key", only.span(), "a step with '%s' needs the key 'target'", only.name());
    }
    Yaml workflow = only.get("workflow");
    return Optional.of(
        switch (only.name()) {
          case "set_state" ->
              new SetState(
                  StepConditions.ownStates(known("state", only.value(), STATES)).display());
          case "delegate" ->
              new Delegate(
                  !known("built-in workflow", workflow, DELEGATES).display().startsWith("un"));
          case "inline" ->
              new Inline(
                  known("workflow", workflow, workflows.names()).display(),
                  inputs(only.value(), FunctionScope.TOPOLOGY.withParameters(parameters)));
          default ->
              new CallOperation(
                  targets.stream()
                      .flatMap(scope -> call(only.value(), step, scope).stream())
                      .toList());
        });
  }

  private Value known(String noun, Yaml name, Collection<String> names) {
    if (name.text().filter(names::contains).isEmpty()) {
      report.unknown(noun, name, names);
    }
    return name.toValue();
  }

  private Value.Dict inputs(Yaml activity, FunctionScope scope) {
    return Expression.asWritten(
        activity.get("inputs").readEach(entry -> functions.of(entry.value(), scope)));
  }

  /** None if the operation is unknown, or has no implementation. */
  private Optional<Call> call(Yaml activity, Yaml step, FunctionScope scope) {
    Yaml reference = activity.get("operation");
    FunctionEntity self = entities.self(reference.span(), scope).get(0);
    Optional<InterfaceOperation> operation =
        find(reference, self).filter(InterfaceOperation::isImplemented);
    if (operation.isEmpty()) {
      return Optional.empty();
    }
    InterfaceOperation.Name planned = operation.get().planned();
    Value.Dict given = inputs(activity, scope);
    Value.Dict inputs =
        step.get("operation_host")
            .text()
            .map(end -> Expression.list(hosts.of(end, scope)).asWritten())
            .map(addresses -> given.with(ImplementationInputs.ADDRESSES, addresses))
            .orElse(given);
    String node = self.node().name();
    Optional<RelationshipEnd> end =
        scope
            .relationship()
            .map(entities.matcher().of(node)::indexOf)
            .map(index -> new RelationshipEnd(index, planned.onTarget()));
    return Optional.of(new Call(node, planned.full(), inputs, end));
  }

  private Optional<InterfaceOperation> find(Yaml reference, FunctionEntity owner) {
    String written = reference.display();
    int dot = written.lastIndexOf('.');
    Optional<String> anInterface =
        owner.type().interfaceNamed(written.substring(0, Math.max(0, dot)));
    List<InterfaceOperation> all = InterfaceOperation.allOf(owner.type());
    Optional<InterfaceOperation> found =
        all.stream()
            .filter(each -> anInterface.equals(Optional.of(each.interfaceName())))
            .filter(each -> each.name().equals(written.substring(dot + 1)))
            .findFirst();
    if (found.isEmpty()) {
      report.lacks(
          owner.label(),
          "operation",
          reference,
          all.stream().map(InterfaceOperation::written).toList());
    }
    return found;
  }
}
