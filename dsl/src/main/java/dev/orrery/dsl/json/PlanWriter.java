package dev.orrery.dsl.json;

import static dev.orrery.dsl.json.ObjectBuilder.list;
import static dev.orrery.dsl.json.ObjectBuilder.table;
import static dev.orrery.dsl.json.ObjectBuilder.texts;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Policy;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.plan.ScalingGroup;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Writes the stored form, in which whatever is absent, false or empty is left out. Its keys are
 * spelt out here, so that renaming a record's component cannot change what is stored.
 */
public final class PlanWriter {
  static final int FORMAT = 1;

  private PlanWriter() {}

  public static Value document(Plan plan) {
    return new ObjectBuilder().put("format", Value.of(FORMAT)).put("plan", plan(plan)).done();
  }

  public static Value document(Topology topology) {
    return new ObjectBuilder()
        .put("format", Value.of(FORMAT))
        .put("plan", plan(topology.plan()))
        .put("inputs", topology.inputs())
        .put("instances", list(topology.instances(), PlanWriter::instance))
        .putUnlessEmpty("scaled", table(topology.scaled(), count -> Value.of(count.longValue())))
        .done();
  }

  /** A row, since there may be very many: id, node, index, host, links, groups. */
  private static Value instance(NodeInstance instance) {
    return row(
        Value.of(instance.id()),
        Value.of(instance.nodeId()),
        Value.of(instance.index()),
        instance.hostId().map(Value::of).orElse(Value.none()),
        list(
            instance.links(),
            link -> row(Value.of(link.relationship()), Value.of(link.targetId()))),
        list(instance.scalingGroups(), group -> row(Value.of(group.name()), Value.of(group.id()))));
  }

  private static Value row(Value... cells) {
    return new Value.Items(List.of(cells));
  }

  private static Value plan(Plan plan) {
    return new ObjectBuilder()
        .put("version", plan.version())
        .putText("description", plan.description())
        .putUnlessEmpty("metadata", plan.metadata())
        .putUnlessEmpty("inputs", table(plan.inputs(), PlanWriter::parameter))
        .putUnlessEmpty("nodes", list(plan.nodes().values(), PlanWriter::node))
        .putUnlessEmpty("outputs", table(plan.outputs(), PlanWriter::output))
        .putUnlessEmpty("capabilities", table(plan.capabilities(), PlanWriter::output))
        .putUnlessEmpty("workflows", table(plan.workflows(), PlanWriter::workflow))
        .putUnlessEmpty("plugins", table(plan.plugins(), fields -> fields))
        .putUnlessEmpty("groups", table(plan.groups(), PlanWriter::group))
        .putUnlessEmpty("policies", table(plan.policies(), PlanWriter::policy))
        .putUnlessEmpty("scaling_groups", table(plan.scalingGroups(), PlanWriter::scalingGroup))
        .putUnlessEmpty("labels", expressions(plan.settings().labels()))
        .putUnlessEmpty("blueprint_labels", expressions(plan.settings().blueprintLabels()))
        .putUnlessEmpty("resource_tags", expressions(plan.settings().resourceTags()))
        .putUnlessEmpty("deployment_settings", expressions(plan.settings().deployment()))
        .putUnlessEmpty(
            "obstacles",
            list(
                plan.obstacles(),
                each -> texts(List.of(each.name(), each.nodeId(), each.message()))))
        .done();
  }

  private static Value node(Node node) {
    return new ObjectBuilder()
        .put("id", node.id())
        .put("type", node.type())
        .put("hierarchy", texts(node.typeHierarchy()))
        .putText("host", node.hostId())
        .putUnlessEmpty("properties", expressions(node.properties()))
        .putUnlessEmpty("operations", table(node.operations(), PlanWriter::operation))
        .putUnlessEmpty("relationships", list(node.relationships(), PlanWriter::relationship))
        .put("scaling", scaling(node.scaling()))
        .done();
  }

  private static Value relationship(Relationship relationship) {
    String kind =
        switch (relationship.kind()) {
          case CONTAINED_IN -> "contained_in";
          case CONNECTION -> "connection";
          case UNKNOWN -> "unknown";
        };
    return new ObjectBuilder()
        .put("type", relationship.type())
        .put("hierarchy", texts(relationship.typeHierarchy()))
        .put("kind", kind)
        .put("target", relationship.targetId())
        .putUnlessEmpty("properties", expressions(relationship.properties()))
        .putUnlessEmpty(
            "source_operations", table(relationship.sourceOperations(), PlanWriter::operation))
        .putUnlessEmpty(
            "target_operations", table(relationship.targetOperations(), PlanWriter::operation))
        .putUnlessEmpty("target_first", texts(relationship.targetFirst()))
        .done();
  }

  private static Value operation(Operation operation) {
    return new ObjectBuilder()
        .put("plugin", operation.plugin())
        .put("task", operation.task())
        .putUnlessEmpty("inputs", expressions(operation.inputs()))
        .putUnlessEmpty("input_types", table(operation.inputTypes(), Value::of))
        .put("executor", operation.executor().written())
        .putIfPresent(
            "max_retries", operation.maxRetries().map(count -> Value.of(count.longValue())))
        .putText("retry_interval", operation.retryInterval().map(Duration::toString))
        .putText("timeout", operation.timeout().map(Duration::toString))
        .putIfPresent("timeout_recoverable", operation.retryAfterTimeout().map(Value::of))
        .done();
  }

  private static Value scaling(Scaling scaling) {
    return row(
        expression(scaling.defaultInstances()),
        expression(scaling.minInstances()),
        expression(scaling.maxInstances()));
  }

  public static Value parameter(Parameter parameter) {
    return new ObjectBuilder()
        .putText("type", parameter.type())
        .putText("item_type", parameter.itemType())
        .putIfPresent(
            "fields", parameter.fields().map(fields -> table(fields, PlanWriter::parameter)))
        .putIfPresent("default", parameter.defaultValue().map(PlanWriter::expression))
        .putUnlessEmpty("optional", Value.of(!parameter.required()))
        .putUnlessEmpty("constraints", list(parameter.constraints(), PlanWriter::constraint))
        .putText("description", parameter.description())
        .putText("label", parameter.presentation().label())
        .putUnlessEmpty("hidden", Value.of(parameter.hidden()))
        .putUnlessEmpty("display", parameter.presentation().display())
        .done();
  }

  static Value constraint(Constraint constraint) {
    return new ObjectBuilder()
        .put("operator", constraint.operator())
        .put("argument", constraint.argument())
        .putText("message", constraint.errorMessage())
        .done();
  }

  private static Value output(Output output) {
    return new ObjectBuilder()
        .put("value", expression(output.value()))
        .putText("description", output.description())
        .done();
  }

  private static Value workflow(WorkflowDefinition workflow) {
    return new ObjectBuilder()
        .put("plugin", workflow.plugin())
        .put("task", workflow.task())
        .putUnlessEmpty("parameters", table(workflow.parameters(), PlanWriter::parameter))
        .putUnlessEmpty("cascading", Value.of(workflow.cascading()))
        .putUnlessEmpty("availability", workflow.availabilityRules())
        .putUnlessEmpty("body", workflow.body())
        .done();
  }

  private static Value group(Group group) {
    return new ObjectBuilder()
        .put("members", texts(group.members()))
        .putUnlessEmpty("policies", table(group.policies(), PlanWriter::monitoringPolicy))
        .done();
  }

  private static Value monitoringPolicy(Group.MonitoringPolicy policy) {
    return new ObjectBuilder()
        .put("type", policy.type())
        .putUnlessEmpty("properties", expressions(policy.properties()))
        .putUnlessEmpty("triggers", table(policy.triggers(), PlanWriter::trigger))
        .done();
  }

  private static Value trigger(Group.Trigger trigger) {
    return new ObjectBuilder()
        .put("type", trigger.type())
        .putUnlessEmpty("parameters", expressions(trigger.parameters()))
        .done();
  }

  private static Value policy(Policy policy) {
    return new ObjectBuilder()
        .put("type", policy.type())
        .put("targets", texts(policy.targets()))
        .putUnlessEmpty("properties", expressions(policy.properties()))
        .done();
  }

  private static Value scalingGroup(ScalingGroup group) {
    return new ObjectBuilder()
        .put("members", texts(group.members()))
        .put("scaling", scaling(group.scaling()))
        .done();
  }

  private static Value expressions(Map<String, Expression> expressions) {
    return table(expressions, PlanWriter::expression);
  }

  /** A literal dict is wrapped, so that it stays one when a later release adds a function. */
  private static Value expression(Expression expression) {
    if (expression instanceof Expression.Call call) {
      return new ObjectBuilder()
          .put("call", call.function().written())
          .put("with", expression(call.argument()))
          .done();
    }
    if (expression instanceof Expression.Items items) {
      return new ObjectBuilder().put("list", list(items.items(), PlanWriter::expression)).done();
    }
    if (expression instanceof Expression.Dict dict) {
      return new ObjectBuilder().put("dict", expressions(dict.entries())).done();
    }
    Value literal = expression.asWritten();
    return literal instanceof Value.Dict
        ? new ObjectBuilder().put("literal", literal).done()
        : literal;
  }
}
