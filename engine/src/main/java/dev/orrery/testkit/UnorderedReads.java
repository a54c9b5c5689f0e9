package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the {@link UnorderedRead}s among the operations that ran. */
final class UnorderedReads {

  private final Plan plan;
  private final Set<String> busyNodes;
  private final Set<UnorderedRead> found = new LinkedHashSet<>();

  private UnorderedReads(Plan plan, Set<String> busyNodes) {
    this.plan = plan;
    this.busyNodes = busyNodes;
  }

  static List<UnorderedRead> among(List<OperationRef> ran, Layout layout) {
    List<OperationRef> present =
        ran.stream().filter(each -> layout.find(each.instanceId()).isPresent()).toList();
    // A node that no operation touched cannot have changed under the reader.
    Set<String> busyNodes =
        present.stream()
            .flatMap(each -> Stream.concat(Stream.of(each.runnerId()), each.otherEndId().stream()))
            .flatMap(id -> layout.find(id).stream())
            .map(NodeInstance::nodeId)
            .collect(Collectors.toSet());
    UnorderedReads reads = new UnorderedReads(layout.plan(), busyNodes);
    Set<String> checked = new HashSet<>();
    for (OperationRef operation : present) {
      Node node = layout.nodeOf(layout.instance(operation.instanceId()));
      String place = OperationSelector.label(operation, layout);
      if (checked.add(
          place + operation.name() + operation.relationship().map(OperationRef.Across::index))) {
        reads.check(place, node, inputsOf(operation, node));
        reads.check(node.id() + ".properties", node, node.properties());
      }
    }
    return List.copyOf(reads.found);
  }

  private static Map<String, Expression> inputsOf(OperationRef operation, Node node) {
    return Step.runAt(operation, operation.name())
        .mappingIn(node)
        .map(Operation::inputs)
        .orElse(Map.of());
  }

  private void check(String place, Node reader, Map<String, Expression> expressions) {
    Deque<AttributeRead> open = new ArrayDeque<>();
    expressions.values().stream()
        .flatMap(AttributeRead::in)
        .forEach(read -> open.add(read.from(reader.id())));
    Set<AttributeRead> seen = new HashSet<>(open);
    while (!open.isEmpty()) {
      AttributeRead read = open.removeFirst();
      if (busyNodes.contains(read.node()) && !leadsTo(reader, read.node())) {
        found.add(new UnorderedRead(place, reader.id(), read.node()));
      }
      // An attribute that is not set is the property of that name, which may read on.
      Stream.ofNullable(plan.nodes().get(read.node()))
          .flatMap(node -> Stream.ofNullable(node.properties().get(read.name())))
          .flatMap(AttributeRead::in)
          .map(further -> further.from(read.node()))
          .filter(seen::add)
          .forEach(open::add);
    }
  }

  private boolean leadsTo(Node from, String to) {
    Set<String> seen = new HashSet<>(List.of(from.id()));
    Deque<String> open = new ArrayDeque<>(seen);
    while (!open.isEmpty() && !seen.contains(to)) {
      Objects.requireNonNull(plan.nodes().get(open.removeFirst())).relationships().stream()
          .map(Relationship::targetId)
          .filter(seen::add)
          .forEach(open::add);
    }
    return seen.contains(to);
  }
}
