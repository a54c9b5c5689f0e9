package dev.orrery.dsl.json;

import static dev.orrery.dsl.json.ObjectBuilder.list;
import static dev.orrery.dsl.json.ObjectBuilder.table;
import static dev.orrery.dsl.json.ObjectBuilder.texts;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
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
import dev.orrery.dsl.api.plan.Settings;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes Cloudify's plan shape. */
public final class CloudifyPlanWriter {
  private CloudifyPlanWriter() {}

  public static Value.Dict plan(Plan plan) {
    Settings settings = plan.settings();
    return new ObjectBuilder()
        .put("version", new ObjectBuilder().put("raw", plan.version()).done())
        .put("description", plan.description().map(Value::of).orElse(Value.none()))
        .put("metadata", plan.metadata())
        .put("inputs", table(plan.inputs(), CloudifyPlanWriter::parameter))
        .put("nodes", list(plan.nodes().values(), CloudifyPlanWriter::node))
        .put("outputs", table(plan.outputs(), CloudifyPlanWriter::output))
        .put("capabilities", table(plan.capabilities(), CloudifyPlanWriter::output))
        .put("workflows", table(plan.workflows(), CloudifyPlanWriter::workflow))
        .put("groups", table(plan.groups(), CloudifyPlanWriter::group))
        .put("policies", table(plan.policies(), CloudifyPlanWriter::policy))
        .put("scaling_groups", table(plan.scalingGroups(), CloudifyPlanWriter::scalingGroup))
        .put("labels", table(settings.labels(), CloudifyPlanWriter::label))
        .put("blueprint_labels", table(settings.blueprintLabels(), CloudifyPlanWriter::label))
        .put("resource_tags", Expression.asWritten(settings.resourceTags()))
        .put("deployment_settings", deploymentSettings(settings))
        .done();
  }

  /** A schedule's times are in UTC here, and Cloudify forgets the zone that they were in. */
  private static Value deploymentSettings(Settings settings) {
    Value.Dict all = Expression.asWritten(settings.deployment());
    return all.get("default_schedules").orElse(Value.none()) instanceof Value.Dict schedules
        ? all.with(
            "default_schedules",
            table(
                schedules.entries(),
                each -> each instanceof Value.Dict schedule ? schedule.without("timezone") : each))
        : all;
  }

  public static Value.Dict topology(Topology topology) {
    Layout layout = new Layout(topology);
    return plan(topology.plan())
        .with("inputs", topology.inputs())
        .with("node_instances", list(topology.instances(), instance -> instance(instance, layout)));
  }

  private static Value instance(NodeInstance instance, Layout layout) {
    return new ObjectBuilder()
        .put("id", instance.id())
        .put("name", instance.nodeId())
        .put("node_id", instance.nodeId())
        .put("index", Value.of(instance.index()))
        .putText("host_id", instance.hostId())
        .put(
            "relationships",
            list(instance.links(), link -> link(link, layout.relationship(instance, link))))
        .put(
            "scaling_groups",
            list(
                instance.scalingGroups(),
                group ->
                    new ObjectBuilder().put("name", group.name()).put("id", group.id()).done()))
        .done();
  }

  private static Value link(Link link, Relationship relationship) {
    return new ObjectBuilder()
        .put("type", relationship.type())
        .put("target_name", relationship.targetId())
        .put("target_id", link.targetId())
        .done();
  }

  private static Value node(Node node) {
    Value scalable = new ObjectBuilder().put("properties", counts(node.scaling())).done();
    return new ObjectBuilder()
        .put("id", node.id())
        .put("name", node.id())
        .put("type", node.type())
        .put("type_hierarchy", texts(node.typeHierarchy()))
        .putText("host_id", node.hostId())
        .put("properties", Expression.asWritten(node.properties()))
        .put("capabilities", new ObjectBuilder().put("scalable", scalable).done())
        .put("operations", operations(node.operations()))
        .put("relationships", list(node.relationships(), CloudifyPlanWriter::relationship))
        .done();
  }

  private static Value relationship(Relationship relationship) {
    return new ObjectBuilder()
        .put("type", relationship.type())
        .put("type_hierarchy", texts(relationship.typeHierarchy()))
        .put("target_id", relationship.targetId())
        .put("properties", Expression.asWritten(relationship.properties()))
        .put("source_operations", operations(relationship.sourceOperations()))
        .put("target_operations", operations(relationship.targetOperations()))
        .done();
  }

  /** Each under its full name, and under its short name too unless another has the same. */
  private static Value operations(Map<String, Operation> operations) {
    Value.Dict full = table(operations, CloudifyPlanWriter::operation);
    Map<String, List<Value>> byShortName = new LinkedHashMap<>();
    for (var operation : full.entries().entrySet()) {
      String name = operation.getKey().substring(operation.getKey().lastIndexOf('.') + 1);
      byShortName.computeIfAbsent(name, key -> new ArrayList<>()).add(operation.getValue());
    }
    byShortName.values().removeIf(namesakes -> namesakes.size() > 1);
    return full.withAll(table(byShortName, only -> only.get(0)));
  }

  private static Value operation(Operation operation) {
    return new ObjectBuilder()
        .put("plugin", operation.plugin())
        .put("operation", operation.task())
        .put("executor", operation.executor().written())
        .put("inputs", Expression.asWritten(operation.inputs()))
        .putIfPresent(
            "max_retries", operation.maxRetries().map(count -> Value.of(count.longValue())))
        .putIfPresent("retry_interval", operation.retryInterval().map(CloudifyPlanWriter::seconds))
        .putIfPresent("timeout", operation.timeout().map(CloudifyPlanWriter::seconds))
        .putIfPresent("timeout_recoverable", operation.retryAfterTimeout().map(Value::of))
        .done();
  }

  private static Value seconds(Duration time) {
    return time.toNanosPart() == 0 ? Value.of(time.toSeconds()) : Value.of(time.toNanos() / 1e9);
  }

  private static Value counts(Scaling scaling) {
    Value count = scaling.defaultInstances().asWritten();
    return new ObjectBuilder()
        .put("default_instances", count)
        .put("min_instances", scaling.minInstances().asWritten())
        .put("max_instances", scaling.maxInstances().asWritten())
        .put("current_instances", count)
        .put("planned_instances", count)
        .done();
  }

  public static Value parameter(Parameter parameter) {
    return new ObjectBuilder()
        .putText("type", parameter.type())
        .putText("item_type", parameter.itemType())
        .putIfPresent("default", parameter.defaultValue().map(value -> value.asWritten()))
        .putText("description", parameter.description())
        .putText("display_label", parameter.presentation().label())
        .putIfPresent(
            "required", parameter.required() ? Optional.empty() : Optional.of(Value.of(false)))
        .putUnlessEmpty("hidden", Value.of(parameter.hidden()))
        .putUnlessEmpty("display", parameter.presentation().display())
        .putUnlessEmpty(
            "constraints", list(parameter.constraints(), CloudifyPlanWriter::constraint))
        .done();
  }

  private static Value constraint(Constraint constraint) {
    var fields = new ObjectBuilder().put(constraint.operator(), constraint.argument());
    return fields.putText("error_message", constraint.errorMessage()).done();
  }

  private static Value output(Output output) {
    return new ObjectBuilder()
        .put("value", output.value().asWritten())
        .putText("description", output.description())
        .done();
  }

  private static Value workflow(WorkflowDefinition workflow) {
    return new ObjectBuilder()
        .put("plugin", workflow.plugin())
        .put("operation", workflow.task())
        .put("parameters", table(workflow.parameters(), CloudifyPlanWriter::parameter))
        .put("is_cascading", Value.of(workflow.cascading()))
        .putUnlessEmpty("availability_rules", workflow.availabilityRules())
        .done();
  }

  private static Value group(Group group) {
    return new ObjectBuilder()
        .put("members", texts(group.members()))
        .put("policies", table(group.policies(), CloudifyPlanWriter::monitoringPolicy))
        .done();
  }

  private static Value monitoringPolicy(Group.MonitoringPolicy policy) {
    Value triggers =
        table(policy.triggers(), it -> typed(it.type(), "parameters", it.parameters()).done());
    return typed(policy.type(), "properties", policy.properties()).put("triggers", triggers).done();
  }

  private static ObjectBuilder typed(String type, String key, Map<String, Expression> values) {
    return new ObjectBuilder().put("type", type).put(key, Expression.asWritten(values));
  }

  private static Value policy(Policy policy) {
    return new ObjectBuilder()
        .put("type", policy.type())
        .put("targets", texts(policy.targets()))
        .put("properties", Expression.asWritten(policy.properties()))
        .done();
  }

  private static Value scalingGroup(ScalingGroup group) {
    return new ObjectBuilder()
        .put("members", texts(group.members()))
        .put("properties", counts(group.scaling()))
        .done();
  }

  private static Value label(Expression values) {
    return new ObjectBuilder().put("values", values.asWritten()).done();
  }
}
