package dev.orrery.engine.workflow.update;

import dev.orrery.api.Refusal;
import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.Parameters;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Refuses an update that would uninstall a child, and then be refused the inputs of its successor.
 * Only what is known beforehand is judged: an uploaded blueprint, and inputs with no function in
 * them.
 */
record ChildInputCheck(WorkflowContext context, BlueprintVersion target) {

  void check(PlanTransition transition) {
    Layout after = transition.after();
    for (Node node : after.plan().nodes().values()) {
      if (ChildNodes.includes(node)
          && after.instancesOf(node.id()).stream()
              .anyMatch(each -> transition.treats(each.id(), Treatment.REINSTALL))) {
        blueprintOf(node).ifPresent(id -> check(node, context.planOf(context.uploaded(id))));
      }
    }
  }

  /** The id of the uploaded blueprint that the node will make a deployment of, if that is known. */
  private Optional<String> blueprintOf(Node node) {
    Value.Dict properties = Expression.asWritten(node.properties());
    if (isOn(properties, "use_existing_deployment")
        || isOn(properties, "resource_config.deployment.external_resource")) {
      return Optional.empty();
    }
    Optional<Value> named =
        at(properties, "blueprint_id").or(() -> at(properties, "resource_config.blueprint.id"));
    Optional<Value> archive = at(properties, "resource_config.blueprint.blueprint_archive");
    // Another archive is not uploaded yet.
    Optional<Value> id =
        archive.isEmpty() || isOn(properties, "resource_config.blueprint.external_resource")
            ? named
            : archive
                .filter(path -> isUnchanged(path.display()))
                .filter(
                    any ->
                        at(properties, "resource_config.blueprint").equals(blueprintBefore(node)))
                .flatMap(any -> context.layout().instancesOf(node.id()).stream().findFirst())
                .flatMap(first -> at(context.runtimePropertiesOf(first.id()), "blueprint.id"));
    return id.filter(Value.Text.class::isInstance).map(Value::display).filter(this::isUploaded);
  }

  private boolean isUnchanged(String path) {
    BuiltInWorkflowContext engine = BuiltInWorkflowContext.of(context);
    return engine.fileOf(target, path).equals(engine.fileOf(context.blueprint(), path));
  }

  private Optional<Value> blueprintBefore(Node node) {
    return Optional.ofNullable(context.layout().plan().nodes().get(node.id()))
        .flatMap(old -> at(Expression.asWritten(old.properties()), "resource_config.blueprint"));
  }

  private boolean isUploaded(String id) {
    try {
      var unused = context.uploaded(id);
      return true;
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.NOT_FOUND) {
        throw e;
      }
      return false;
    }
  }

  private void check(Node node, Plan child) {
    Value.Dict properties = Expression.asWritten(node.properties());
    Value written =
        Optional.ofNullable(node.operations().get(StepCollector.LIFECYCLE + "create"))
            .flatMap(create -> at(Expression.asWritten(create.inputs()), "deployment_inputs"))
            .or(() -> at(properties, "resource_config.deployment.inputs"))
            .orElse(Value.Dict.EMPTY);
    Optional<Map<String, Expression>> entries = Expression.parse(written).asDict();
    if (entries.isEmpty()) {
      return;
    }
    Map<String, Parameter> declared = new LinkedHashMap<>(child.inputs());
    Map<String, Value> given = new LinkedHashMap<>();
    for (Map.Entry<String, Expression> input : entries.get().entrySet()) {
      if (input.getValue() instanceof Expression.Literal known) {
        given.put(input.getKey(), context.secrecy().decrypt(known.value()));
      } else {
        given.put(input.getKey(), Value.none());
        declared.replace(input.getKey(), Parameter.ANY);
      }
    }
    Diagnostics found =
        Parameters.bind(declared, new Value.Dict(given), context.secrecy()).diagnostics();
    if (!found.errors().isEmpty()) {
      throw Refusal.invalid(
          "the deployment of the node '%s' could not be made again: %s"
              .formatted(node.id(), found.errors().get(0).message()));
    }
  }

  private static boolean isOn(Value.Dict values, String path) {
    return at(values, path).isPresent();
  }

  private static Optional<Value> at(Value.Dict values, String path) {
    return ValuePath.parse(path).find(values).filter(Value::truthy);
  }
}
