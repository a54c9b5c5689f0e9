package dev.orrery.app.cli.blueprint;

import dev.orrery.dsl.api.CloudifyJson;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.view.JsonBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of a plan that a person looks for. */
final class PlanOutline {
  private PlanOutline() {}

  static Value.Dict of(Plan plan) {
    return outline(plan, CloudifyJson.of(plan), node -> Optional.empty());
  }

  static Value.Dict of(Topology topology) {
    Layout layout = new Layout(topology);
    return outline(
        topology.plan(),
        CloudifyJson.of(topology),
        node -> Optional.of(layout.instancesOf(node.id()).size()));
  }

  private static Value.Dict outline(
      Plan plan, Value.Dict json, Function<Node, Optional<Integer>> instances) {
    JsonBuilder nodes = new JsonBuilder();
    plan.nodes().forEach((id, node) -> nodes.value(id, node(node, instances.apply(node))));
    JsonBuilder groups = new JsonBuilder();
    plan.groups().forEach((name, group) -> groups.value(name, group(group, plan.scalingOf(name))));
    return withoutEmpty(
        new JsonBuilder()
            .text("version", plan.version())
            .text("description", plan.description())
            .value("inputs", json.get("inputs"))
            .value("nodes", nodes.build())
            .value("groups", groups.build())
            .text("outputs", String.join(", ", plan.outputs().keySet()))
            .text("capabilities", String.join(", ", plan.capabilities().keySet()))
            .text("workflows", String.join(", ", plan.workflows().keySet())));
  }

  private static Value.Dict node(Node node, Optional<Integer> instances) {
    return withoutEmpty(
        new JsonBuilder()
            .text("type", node.type())
            .text("instances", instances.map(String::valueOf))
            .text("host", node.hostId())
            .text("operations", joined(node.operations().keySet().stream().map(Diagram::lastName)))
            .text(
                "relationships",
                joined(
                    node.relationships().stream()
                        .map(each -> Diagram.lastName(each.type()) + " " + each.targetId()))));
  }

  private static Value.Dict group(Group group, Optional<Scaling> scaling) {
    JsonBuilder policies = new JsonBuilder();
    group.policies().forEach((name, policy) -> policies.value(name, policy(policy)));
    return withoutEmpty(
        new JsonBuilder()
            .text("members", String.join(", ", group.members()))
            .text("instances", scaling.map(it -> it.defaultInstances().asWritten().display()))
            .value("policies", policies.build()));
  }

  private static Value.Dict policy(Group.MonitoringPolicy policy) {
    return withoutEmpty(
        new JsonBuilder()
            .text("type", policy.type())
            .text("triggers", String.join(", ", policy.triggers().keySet())));
  }

  private static String joined(Stream<String> items) {
    return items.collect(Collectors.joining(", "));
  }

  private static Value.Dict withoutEmpty(JsonBuilder fields) {
    Map<String, Value> entries = new LinkedHashMap<>(fields.build().entries());
    entries.values().removeIf(value -> !value.truthy());
    return new Value.Dict(entries);
  }
}
