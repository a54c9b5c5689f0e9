package dev.orrery.engine.audit.change;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.orrery.dsl.api.StoredPlans;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** A plan as nested maps, whose keys name its parts much as a blueprint does. */
final class PlanTree {
  private PlanTree() {}

  /** It begins as the stored form, so that no part of a plan can be missed. */
  static Value of(Plan plan) {
    Value.Dict stored = at(ValueJson.parse(new String(StoredPlans.write(plan), UTF_8)), "plan");
    Map<String, Value> nodes = new LinkedHashMap<>();
    for (Value node : items(stored, "nodes")) {
      String id = ((Value.Dict) node).get("id").orElseThrow().display();
      nodes.put(id, node(requireNonNull(plan.nodes().get(id)), (Value.Dict) node));
    }
    return stored
        .with("inputs", table(plan.inputs(), at(stored, "inputs"), PlanTree::input))
        .with("nodes", new Value.Dict(nodes))
        .with("outputs", table(plan.outputs(), at(stored, "outputs"), PlanTree::output))
        .with(
            "capabilities",
            table(plan.capabilities(), at(stored, "capabilities"), PlanTree::output));
  }

  private static Value input(Parameter input, Value.Dict stored) {
    return input
        .defaultValue()
        .map(value -> stored.with("default", value.asWritten()))
        .orElse(stored);
  }

  private static Value output(Output output, Value.Dict stored) {
    return stored.with("value", output.value().asWritten());
  }

  private static Value node(Node node, Value.Dict stored) {
    Map<String, Value> relationships = new LinkedHashMap<>();
    Map<String, Integer> counts = new HashMap<>();
    Iterator<Value> storedRelationships = items(stored, "relationships").iterator();
    for (Relationship each : node.relationships()) {
      int number = counts.merge(each.targetId(), 1, Integer::sum);
      relationships.put(
          each.targetId() + (number == 1 ? "" : " (" + number + ")"),
          relationship(each, (Value.Dict) storedRelationships.next()));
    }
    Scaling scaling = node.scaling();
    return stored
        .without("id")
        .with("properties", Expression.asWritten(node.properties()))
        .with("operations", table(node.operations(), at(stored, "operations"), PlanTree::operation))
        .with("relationships", new Value.Dict(relationships))
        .with(
            "scaling",
            Value.Dict.EMPTY
                .with("default_instances", scaling.defaultInstances().asWritten())
                .with("min_instances", scaling.minInstances().asWritten())
                .with("max_instances", scaling.maxInstances().asWritten()));
  }

  private static Value relationship(Relationship link, Value.Dict stored) {
    return stored
        .without("target")
        .with("properties", Expression.asWritten(link.properties()))
        .with(
            "source_operations",
            table(link.sourceOperations(), at(stored, "source_operations"), PlanTree::operation))
        .with(
            "target_operations",
            table(link.targetOperations(), at(stored, "target_operations"), PlanTree::operation));
  }

  private static Value operation(Operation operation, Value.Dict stored) {
    return stored.with("inputs", Expression.asWritten(operation.inputs()));
  }

  private static <T> Value table(
      Map<String, T> parts, Value.Dict stored, BiFunction<T, Value.Dict, Value> outline) {
    Map<String, Value> table = new LinkedHashMap<>();
    parts.forEach((name, part) -> table.put(name, outline.apply(part, at(stored, name))));
    return new Value.Dict(table);
  }

  private static Value.Dict at(Value stored, String key) {
    return (Value.Dict) ((Value.Dict) stored).get(key).orElse(Value.Dict.EMPTY);
  }

  private static List<Value> items(Value.Dict stored, String key) {
    return stored.get(key).orElse(null) instanceof Value.Items items ? items.values() : List.of();
  }
}
