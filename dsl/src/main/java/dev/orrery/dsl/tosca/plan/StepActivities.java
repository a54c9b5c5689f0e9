package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.tosca.syntax.YamlNodes;
import dev.orrery.dsl.tosca.types.LifecycleNames;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What one step of a workflow does, with its names resolved for each node that it targets. */
record StepActivities(
    Yaml workflows,
    EntityResolver entities,
    FunctionTranslator functions,
    OperationHosts addresses) {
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

  /**
   * A dict with one of the keys {@code set_state}, {@code call}, {@code delegate} and {@code
   * inline}.
   */
  Value of(Yaml activity, Yaml step, List<FunctionScope> targets, Set<String> parameters) {
    if (activity.entries().size() != 1) {
      entities
          .report()
          .error(
              "wrong-kind",
              activity.span(),
              "an activity is one of set_state, call_operation, delegate and inline");
      return Value.Dict.EMPTY;
    }
    Yaml.Entry only = activity.entries().iterator().next();
    if (!only.name().equals("inline") && step.get("target").isNull()) {
      entities
          .report()
          .error(
              "missing-key", only.span(), "a step with '%s' needs the key 'target'", only.name());
    }
    return switch (only.name()) {
      case "set_state" ->
          Value.Dict.EMPTY.with(
              "set_state", StepConditions.ownStates(known("state", only.value(), STATES)));
      case "delegate" ->
          Value.Dict.EMPTY.with(
              "delegate",
              Value.of(
                  known("built-in workflow", only.get("workflow"), DELEGATES)
                          .display()
                          .startsWith("un")
                      ? "undeploy"
                      : "deploy"));
      case "inline" ->
          Value.Dict.EMPTY
              .with("inline", known("workflow", only.get("workflow"), workflows.names()))
              .with(
                  "inputs",
                  inputs(only.value(), FunctionScope.TOPOLOGY.withParameters(parameters)));
      default ->
          Value.Dict.EMPTY.with(
              "call",
              new Value.Items(
                  targets.stream()
                      .flatMap(scope -> call(only.value(), step, scope).stream())
                      .toList()));
    };
  }

  private Value known(String noun, Yaml name, Collection<String> names) {
    if (name.text().filter(names::contains).isEmpty()) {
      entities.report().unknown(noun, name, names);
    }
    return name.toValue();
  }

  private Value.Dict inputs(Yaml activity, FunctionScope scope) {
    Map<String, Expression> inputs = new LinkedHashMap<>();
    activity
        .get("inputs")
        .entries()
        .forEach(entry -> inputs.put(entry.name(), functions.of(entry.value(), scope)));
    return Expression.asWritten(inputs);
  }

  /** None if the operation is unknown, or has no implementation. */
  private Optional<Value> call(Yaml activity, Yaml step, FunctionScope scope) {
    Yaml reference = activity.get("operation");
    String written = reference.display();
    FunctionEntity self = entities.named(YamlNodes.text("SELF", reference.span()), scope).get(0);
    String name = written.substring(written.lastIndexOf('.') + 1);
    Optional<String> anInterface =
        self.type().interfaceNamed(written.substring(0, Math.max(0, written.lastIndexOf('.'))));
    Optional<ToscaType.Operation> operation =
        anInterface.map(self.type().interfaces()::get).map(each -> each.operations().get(name));
    if (operation.isEmpty()) {
      List<String> all =
          self.type().interfaces().entrySet().stream()
              .flatMap(
                  each ->
                      each.getValue().operations().keySet().stream()
                          .map(own -> each.getKey() + "." + own))
              .toList();
      entities.report().lacks(self.label(), "operation", reference, all);
      return Optional.empty();
    } else if (operation.get().implementation().get("primary").isNull()) {
      return Optional.empty();
    }
    LifecycleNames.Name planned =
        LifecycleNames.of(anInterface.orElseThrow(), name, operation.get());
    Value.Dict inputs = inputs(activity, scope);
    Value.Dict call =
        Value.Dict.EMPTY
            .with("node", Value.of(self.node().name()))
            .with("operation", Value.of(planned.full()))
            .with(
                "inputs",
                step.get("operation_host")
                    .text()
                    .map(
                        end ->
                            inputs.with(OperationHosts.INPUT, addresses.of(end, scope).asWritten()))
                    .orElse(inputs));
    return Optional.of(
        scope
            .relationship()
            .map(
                match ->
                    call.with(
                            "relationship",
                            Value.of(entities.matching().of(self.node().name()).indexOf(match)))
                        .with("on_target", Value.of(planned.onTarget())))
            .orElse(call));
  }
}
