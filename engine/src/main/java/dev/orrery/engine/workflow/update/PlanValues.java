package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The parts of a plan as values, to be compared and shown. */
final class PlanValues {

  private PlanValues() {}

  /** What a node is apart from its properties, operations and relationships. */
  static Value.Dict of(Node node, Topology topology) {
    return withCounts(
        with(
            Value.Dict.EMPTY.with("type", Value.of(node.type())),
            "contained_in",
            node.containerId().map(Value::of)),
        node.id(),
        topology);
  }

  static Value of(Operation operation) {
    Value.Dict fields =
        Value.Dict.EMPTY
            .with("implementation", Value.of(operation.plugin() + "." + operation.task()))
            .with("inputs", Expression.asWritten(operation.inputs()))
            .with("executor", Value.of(operation.executor().written()));
    fields = with(fields, "max_retries", operation.maxRetries().map(Long::valueOf).map(Value::of));
    fields = with(fields, "retry_interval", operation.retryInterval().map(PlanValues::seconds));
    fields = with(fields, "timeout", operation.timeout().map(PlanValues::seconds));
    return with(fields, "timeout_recoverable", operation.retryAfterTimeout().map(Value::of));
  }

  /** The part of an operation's definition that decides what it does. */
  static Value workOf(Optional<Value> operation) {
    Value.Dict fields = (Value.Dict) operation.orElse(Value.Dict.EMPTY);
    return new Value.Items(
        Stream.of("implementation", "inputs").flatMap(name -> fields.get(name).stream()).toList());
  }

  static Value of(Relationship relationship) {
    return Value.Dict.EMPTY
        .with("type", Value.of(relationship.type()))
        .with("target", Value.of(relationship.targetId()));
  }

  static Value of(Output output) {
    return with(
        Value.Dict.EMPTY.with("value", output.value().asWritten()),
        "description",
        output.description().map(Value::of));
  }

  static Value of(WorkflowDefinition workflow) {
    return Value.Dict.EMPTY
        .with("mapping", Value.of(workflow.plugin() + "." + workflow.task()))
        .with(
            "parameters",
            each(
                workflow.parameters(),
                it -> it.defaultValue().map(Expression::asWritten).orElse(Value.none())))
        .with("availability_rules", workflow.availabilityRules());
  }

  static Value.Dict groupsOf(Topology topology) {
    Map<String, Value> groups = new LinkedHashMap<>();
    topology.plan().groups().forEach((name, group) -> groups.put(name, of(name, group, topology)));
    return new Value.Dict(groups);
  }

  private static Value of(String name, Group group, Topology topology) {
    Value.Dict fields =
        Value.Dict.EMPTY
            .with(
                "members",
                new Value.Items(group.members().stream().sorted().map(Value::of).toList()))
            .with("policies", each(group.policies(), PlanValues::of));
    return withCounts(fields, name, topology);
  }

  private static Value of(Group.MonitoringPolicy policy) {
    return typed(policy.type(), "properties", policy.properties())
        .with(
            "triggers",
            each(policy.triggers(), it -> typed(it.type(), "parameters", it.parameters())));
  }

  private static Value.Dict typed(String type, String key, Map<String, Expression> values) {
    return Value.Dict.EMPTY.with("type", Value.of(type)).with(key, Expression.asWritten(values));
  }

  static <T> Value.Dict each(Map<String, T> parts, Function<T, Value> definition) {
    Map<String, Value> values = new LinkedHashMap<>();
    parts.forEach((name, part) -> values.put(name, definition.apply(part)));
    return new Value.Dict(values);
  }

  private static Value.Dict withCounts(Value.Dict fields, String name, Topology topology) {
    var scaling = topology.plan().scalingOf(name).orElse(null);
    return scaling == null
        ? fields
        : fields
            .with("instances", Value.of(topology.count(name)))
            .with("min_instances", scaling.minInstances().asWritten())
            .with("max_instances", scaling.maxInstances().asWritten());
  }

  private static Value.Dict with(Value.Dict fields, String name, Optional<Value> value) {
    return value.map(present -> fields.with(name, present)).orElse(fields);
  }

  private static Value seconds(Duration time) {
    return time.toMillisPart() == 0
        ? Value.of(time.toSeconds())
        : Value.of(time.toMillis() / 1000.0);
  }
}
