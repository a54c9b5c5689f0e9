package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.tosca.ImplementationInputs;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one TOSCA template has stored in a node's attributes, and the next one does not. They are
 * runtime properties, which would outlast a reinstall and hide what the new template says.
 */
record DroppedAttributes(Node before, Node after, RuntimeFacts facts) {

  /** A live instance keeps what an operation has written, since that may name a resource. */
  Optional<Step> removal(String instanceId, boolean live) {
    Value.Dict old = firstValuesOf(before);
    Value.Dict next = firstValuesOf(after);
    Set<String> dropped = new LinkedHashSet<>(outputsOf(before).toList());
    outputsOf(after).forEach(dropped::remove);
    old.entries().keySet().stream()
        .filter(name -> !old.get(name).equals(next.get(name)))
        .forEach(dropped::add);
    List<String> removed = new ArrayList<>();
    for (String name : dropped) {
      Optional<Value> value = facts.runtimeProperty(instanceId, ValuePath.of(name));
      if (value.isPresent() && (!live || old.get(name).equals(value.map(this::clear)))) {
        removed.add(name);
      }
    }
    return removed.isEmpty()
        ? Optional.empty()
        : Optional.of(new Step.SetProperties(Value.Dict.EMPTY, removed));
  }

  private Value.Dict firstValuesOf(Node node) {
    return Optional.ofNullable(node.operations().get(StepCollector.LIFECYCLE + "precreate"))
        .filter(each -> each.plugin().equals("tosca") && each.task().equals("set_attributes"))
        .map(Operation::inputs)
        .map(inputs -> (Value.Dict) clear(Expression.asWritten(inputs)))
        .orElse(Value.Dict.EMPTY);
  }

  /** The attributes that its operations' outputs are mapped to. */
  private static Stream<String> outputsOf(Node node) {
    return node.operations().values().stream()
        .filter(operation -> operation.plugin().equals(ImplementationInputs.PLUGIN))
        .map(operation -> ImplementationInputs.of(Expression.asWritten(operation.inputs())))
        .flatMap(added -> added.outputs().stream())
        .flatMap(output -> output.path().stream().limit(1));
  }

  private Value clear(Value value) {
    return Sensitives.reveal(facts.decrypt(value));
  }
}
