package dev.orrery.dsl.json;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Obstacle;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Origins;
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
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads what {@link PlanWriter} writes. */
public final class PlanReader {
  private PlanReader() {}

  public static Plan planDocument(Value document) {
    StoredNode root = StoredNode.of(document);
    int format = root.get("format").integer();
    if (format != PlanWriter.FORMAT) {
      throw new IllegalArgumentException(
          "the stored plan is in format %s, and this release reads format %s"
              .formatted(format, PlanWriter.FORMAT));
    }
    return plan(root.get("plan"));
  }

  public static Parameter parameterDocument(Value document) {
    return parameter(StoredNode.of(document));
  }

  public static Topology topologyDocument(Value document) {
    Plan plan = planDocument(document);
    StoredNode root = StoredNode.of(document);
    if (root.get("instances").found().isEmpty()) {
      throw root.get("instances").unexpected();
    }
    return new Topology(
        plan,
        root.get("inputs").dict(),
        root.get("instances").list(PlanReader::instance),
        root.get("scaled").table(StoredNode::integer));
  }

  private static NodeInstance instance(StoredNode row) {
    return new NodeInstance(
        row.get(0).text(),
        row.get(1).text(),
        row.get(2).integer(),
        row.get(3).optionalText(),
        row.get(4).list(link -> new Link(link.get(0).integer(), link.get(1).text())),
        row.get(5).list(group -> new GroupInstance(group.get(0).text(), group.get(1).text())));
  }

  private static Plan plan(StoredNode plan) {
    Map<String, Node> nodes = new LinkedHashMap<>();
    plan.get("nodes").list(PlanReader::node).forEach(node -> nodes.put(node.id(), node));
    return new Plan(
        plan.get("version").text(),
        plan.get("description").optionalText(),
        plan.get("metadata").dict(),
        plan.get("inputs").table(PlanReader::parameter),
        nodes,
        plan.get("outputs").table(PlanReader::output),
        plan.get("capabilities").table(PlanReader::output),
        plan.get("workflows").table(PlanReader::workflow),
        plan.get("plugins").table(StoredNode::dict),
        plan.get("groups").table(PlanReader::group),
        plan.get("policies").table(PlanReader::policy),
        plan.get("scaling_groups").table(PlanReader::scalingGroup),
        new Settings(
            expressions(plan.get("labels")),
            expressions(plan.get("blueprint_labels")),
            expressions(plan.get("resource_tags")),
            expressions(plan.get("deployment_settings"))),
        plan.get("obstacles")
            .list(row -> new Obstacle(row.get(0).text(), row.get(1).text(), row.get(2).text())),
        Origins.NONE);
  }

  private static Node node(StoredNode node) {
    return new Node(
        node.get("id").text(),
        node.get("type").text(),
        node.get("hierarchy").list(StoredNode::text),
        node.get("host").optionalText(),
        expressions(node.get("properties")),
        node.get("operations").table(PlanReader::operation),
        node.get("relationships").list(PlanReader::relationship),
        scaling(node.get("scaling")));
  }

  private static Relationship relationship(StoredNode relationship) {
    Relationship.Kind kind =
        switch (relationship.get("kind").text()) {
          case "contained_in" -> Relationship.Kind.CONTAINED_IN;
          case "connection" -> Relationship.Kind.CONNECTION;
          case "unknown" -> Relationship.Kind.UNKNOWN;
          default -> throw relationship.get("kind").unexpected();
        };
    return new Relationship(
        relationship.get("type").text(),
        relationship.get("hierarchy").list(StoredNode::text),
        kind,
        relationship.get("target").text(),
        expressions(relationship.get("properties")),
        relationship.get("source_operations").table(PlanReader::operation),
        relationship.get("target_operations").table(PlanReader::operation),
        relationship.get("target_first").list(StoredNode::text));
  }

  private static Operation operation(StoredNode operation) {
    StoredNode executor = operation.get("executor");
    return new Operation(
        operation.get("plugin").text(),
        operation.get("task").text(),
        expressions(operation.get("inputs")),
        operation.get("input_types").table(StoredNode::text),
        Executor.named(executor.text()).orElseThrow(executor::unexpected),
        operation.get("max_retries").optional(StoredNode::integer),
        operation.get("retry_interval").optionalText().map(Duration::parse),
        operation.get("timeout").optionalText().map(Duration::parse),
        operation.get("timeout_recoverable").optional(StoredNode::flag));
  }

  private static Scaling scaling(StoredNode row) {
    return new Scaling(expression(row.get(0)), expression(row.get(1)), expression(row.get(2)));
  }

  private static Parameter parameter(StoredNode parameter) {
    return new Parameter(
        parameter.get("type").optionalText(),
        parameter.get("item_type").optionalText(),
        parameter.get("fields").optional(fields -> fields.table(PlanReader::parameter)),
        parameter.get("default").optional(PlanReader::expression),
        !parameter.get("optional").flag(),
        parameter.get("constraints").list(PlanReader::constraint),
        new Parameter.Presentation(
            parameter.get("description").optionalText(),
            parameter.get("label").optionalText(),
            parameter.get("hidden").flag(),
            parameter.get("display").dict()));
  }

  static Constraint constraint(StoredNode constraint) {
    return new Constraint(
        constraint.get("operator").text(),
        constraint.get("argument").value(),
        constraint.get("message").optionalText());
  }

  private static Output output(StoredNode output) {
    return new Output(expression(output.get("value")), output.get("description").optionalText());
  }

  private static WorkflowDefinition workflow(StoredNode workflow) {
    return new WorkflowDefinition(
        workflow.get("plugin").text(),
        workflow.get("task").text(),
        workflow.get("parameters").table(PlanReader::parameter),
        workflow.get("cascading").flag(),
        workflow.get("availability").dict(),
        workflow.get("body").dict());
  }

  private static Group group(StoredNode group) {
    return new Group(
        group.get("members").list(StoredNode::text),
        group.get("policies").table(PlanReader::monitoringPolicy));
  }

  private static Group.MonitoringPolicy monitoringPolicy(StoredNode policy) {
    return new Group.MonitoringPolicy(
        policy.get("type").text(),
        expressions(policy.get("properties")),
        policy.get("triggers").table(PlanReader::trigger));
  }

  private static Group.Trigger trigger(StoredNode trigger) {
    return new Group.Trigger(trigger.get("type").text(), expressions(trigger.get("parameters")));
  }

  private static Policy policy(StoredNode policy) {
    return new Policy(
        policy.get("type").text(),
        policy.get("targets").list(StoredNode::text),
        expressions(policy.get("properties")));
  }

  private static ScalingGroup scalingGroup(StoredNode group) {
    return new ScalingGroup(
        group.get("members").list(StoredNode::text), scaling(group.get("scaling")));
  }

  private static Map<String, Expression> expressions(StoredNode table) {
    return table.table(PlanReader::expression);
  }

  private static Expression expression(StoredNode stored) {
    if (!(stored.value() instanceof Value.Dict)) {
      return Expression.of(stored.value());
    }
    return switch (stored.firstKey()) {
      case "literal" -> Expression.of(stored.get("literal").value());
      case "list" -> Expression.list(stored.get("list").list(PlanReader::expression));
      case "dict" -> Expression.dict(expressions(stored.get("dict")));
      default -> new Expression.Call(function(stored.get("call")), expression(stored.get("with")));
    };
  }

  private static Intrinsic function(StoredNode name) {
    return name.text().equals(Intrinsic.CHECKED.written())
        ? Intrinsic.CHECKED
        : Intrinsic.named(name.text()).orElseThrow(name::unexpected);
  }
}
