package dev.orrery.engine.workflow.update;

import dev.orrery.api.OperationRef;
import dev.orrery.api.update.ChangeKind;
import dev.orrery.api.update.PlanChange;
import dev.orrery.api.update.PlanChange.Entity;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.RelationshipKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Compares the plans and inputs of two topologies. */
final class PlanChanges {

  private final Topology before;
  private final Topology after;
  private final ClearValueComparison values;
  private final List<PlanChange> found = new ArrayList<>();

  private PlanChanges(Topology before, Topology after, ClearValueComparison values) {
    this.values = values;
    this.before = before;
    this.after = after;
  }

  static List<PlanChange> between(Topology before, Topology after, ClearValueComparison values) {
    PlanChanges changes = new PlanChanges(before, after, values);
    changes.compareAll();
    return List.copyOf(changes.found);
  }

  private void compareAll() {
    compare(
        Entity.DESCRIPTION,
        List.of("description"),
        "description",
        before.plan().description().map(Value::of),
        after.plan().description().map(Value::of));
    section(Entity.INPUT, "inputs", Topology::inputs);
    names(before.plan().nodes(), after.plan().nodes()).forEach(this::node);
    section(Entity.GROUP, "groups", PlanValues::groupsOf);
    section(Entity.OUTPUT, "outputs", each -> outputs(each.plan().outputs()));
    section(Entity.CAPABILITY, "capabilities", each -> outputs(each.plan().capabilities()));
    section(
        Entity.WORKFLOW, "workflows", it -> PlanValues.each(it.plan().workflows(), PlanValues::of));
    section(Entity.PLUGIN, "plugins", it -> PlanValues.each(it.plan().plugins(), fields -> fields));
  }

  private static Value.Dict outputs(Map<String, Output> outputs) {
    return PlanValues.each(outputs, PlanValues::of);
  }

  private void section(Entity entity, String key, Function<Topology, Value.Dict> part) {
    entries(
        entity,
        List.of(key),
        name -> entity.label() + " " + name,
        part.apply(before),
        part.apply(after));
  }

  private void node(String id) {
    Optional<Node> old = Optional.ofNullable(before.plan().nodes().get(id));
    Optional<Node> next = Optional.ofNullable(after.plan().nodes().get(id));
    List<String> path = List.of("nodes", id);
    compare(
        Entity.NODE,
        path,
        "node " + id,
        old.map(node -> PlanValues.of(node, before)),
        next.map(node -> PlanValues.of(node, after)));
    if (old.isPresent() && next.isPresent() && !old.equals(next)) {
      properties(path, "", old.get().properties(), next.get().properties());
      operations(plus(path, "operations"), "", old.get().operations(), next.get().operations());
      relationships(plus(path, "relationships"), old.get(), next.get());
    }
  }

  private void relationships(List<String> path, Node old, Node next) {
    List<RelationshipKey> oldKeys = RelationshipKey.allOf(old);
    List<RelationshipKey> nextKeys = RelationshipKey.allOf(next);
    for (int index = 0; index < oldKeys.size(); index++) {
      if (!nextKeys.contains(oldKeys.get(index))) {
        relationship(
            plus(path, "" + index), Optional.of(old.relationships().get(index)), Optional.empty());
      }
    }
    for (int index = 0; index < nextKeys.size(); index++) {
      relationship(
          plus(path, "" + index),
          Optional.of(oldKeys.indexOf(nextKeys.get(index)))
              .filter(at -> at >= 0)
              .map(old.relationships()::get),
          Optional.of(next.relationships().get(index)));
    }
  }

  private void relationship(
      List<String> path, Optional<Relationship> old, Optional<Relationship> next) {
    Relationship either = next.or(() -> old).orElseThrow();
    String name =
        either.type().replaceFirst("^cloudify\\.relationships\\.", "") + " " + either.targetId();
    compare(
        Entity.RELATIONSHIP,
        path,
        "relationship " + name,
        old.map(PlanValues::of),
        next.map(PlanValues::of));
    if (old.isPresent() && next.isPresent()) {
      properties(path, " of " + name, old.get().properties(), either.properties());
      operations(
          plus(path, "source_operations"),
          " (source) of " + name,
          old.get().sourceOperations(),
          either.sourceOperations());
      operations(
          plus(path, "target_operations"),
          " (target) of " + name,
          old.get().targetOperations(),
          either.targetOperations());
    }
  }

  private void properties(
      List<String> owner,
      String suffix,
      Map<String, Expression> old,
      Map<String, Expression> next) {
    entries(
        Entity.PROPERTY,
        plus(owner, "properties"),
        name -> "property " + name + suffix,
        Expression.asWritten(old),
        Expression.asWritten(next));
  }

  private void operations(
      List<String> path, String suffix, Map<String, Operation> old, Map<String, Operation> next) {
    entries(
        Entity.OPERATION,
        path,
        name -> "operation " + new OperationRef("", name, Optional.empty()).shortName() + suffix,
        PlanValues.each(old, PlanValues::of),
        PlanValues.each(next, PlanValues::of));
  }

  private void entries(
      Entity entity,
      List<String> path,
      UnaryOperator<String> subject,
      Value.Dict old,
      Value.Dict next) {
    for (String name : names(old.entries(), next.entries())) {
      compare(entity, plus(path, name), subject.apply(name), old.get(name), next.get(name));
    }
  }

  private void compare(
      Entity entity, List<String> path, String subject, Optional<Value> old, Optional<Value> next) {
    ChangeKind.between(old, next)
        .filter(
            kind ->
                kind != ChangeKind.MODIFY || !values.areSame(old.orElseThrow(), next.orElseThrow()))
        .ifPresent(kind -> found.add(new PlanChange(kind, entity, path, subject, old, next)));
  }

  private static List<String> names(Map<String, ?> old, Map<String, ?> next) {
    return Stream.concat(next.keySet().stream(), old.keySet().stream()).distinct().toList();
  }

  private static List<String> plus(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
