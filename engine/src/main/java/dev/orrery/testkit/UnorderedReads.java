package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumSet;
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
  private static final Set<Intrinsic> READS =
      EnumSet.of(
          Intrinsic.GET_ATTRIBUTE, Intrinsic.GET_ATTRIBUTES_LIST, Intrinsic.GET_ATTRIBUTES_DICT);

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
      String place = Selector.label(operation, layout);
      if (checked.add(
          place + operation.name() + operation.relationship().map(OperationRef.Across::index))) {
        reads.check(place, node, inputsOf(operation, node));
        reads.check(node.id() + ".properties", node, node.properties());
      }
    }
    return List.copyOf(reads.found);
  }

  private static Map<String, Expression> inputsOf(OperationRef operation, Node node) {
    Step.RunOperation step =
        operation
            .relationship()
            .map(
                across ->
                    Step.run(
                        operation.name(),
                        new Link(across.index(), across.targetId()),
                        across.side()))
            .orElse(Step.run(operation.name()));
    return step.mappingIn(node).map(Operation::inputs).orElse(Map.of());
  }

  private void check(String place, Node reader, Map<String, Expression> expressions) {
    expressions.values().stream()
        .flatMap(UnorderedReads::nodesReadBy)
        .filter(read -> busyNodes.contains(read) && !leadsTo(reader, read))
        .forEach(read -> found.add(new UnorderedRead(place, reader.id(), read)));
  }

  private static Stream<String> nodesReadBy(Expression expression) {
    if (expression instanceof Expression.Call call) {
      Stream<String> own =
          call.argument().asList().filter(any -> READS.contains(call.function())).stream()
              .flatMap(arguments -> arguments.stream().limit(1))
              .map(node -> node.asWritten().display());
      return Stream.concat(own, nodesReadBy(call.argument()));
    }
    Collection<Expression> parts =
        expression instanceof Expression.Items list
            ? list.items()
            : expression instanceof Expression.Dict dict ? dict.entries().values() : List.of();
    return parts.stream().flatMap(UnorderedReads::nodesReadBy);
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
