package dev.orrery.engine.audit.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The instances of one node.
 *
 * @param container the node that they are contained in
 * @param links their other relationships
 */
record NodeGroup(
    String id,
    List<NodeInstanceInfo> instances,
    Optional<String> container,
    List<Relationship> links) {

  /** Groups instances by node. Each group is followed by all that it contains. */
  static List<NodeGroup> of(Snapshot snapshot) {
    Layout layout = new Layout(snapshot.topology());
    Map<Optional<String>, List<NodeGroup>> inside =
        snapshot.instances().stream()
            .collect(groupingBy(NodeInstanceInfo::nodeId, LinkedHashMap::new, toList()))
            .entrySet()
            .stream()
            .map(node -> of(node.getKey(), node.getValue(), layout))
            .collect(groupingBy(NodeGroup::container));
    List<NodeGroup> ordered = new ArrayList<>();
    Deque<NodeGroup> pending = new ArrayDeque<>(inside.getOrDefault(Optional.empty(), List.of()));
    while (!pending.isEmpty()) {
      NodeGroup next = pending.removeFirst();
      ordered.add(next);
      List<NodeGroup> contents = inside.getOrDefault(Optional.of(next.id()), List.of());
      for (int index = contents.size() - 1; index >= 0; index--) {
        pending.addFirst(contents.get(index));
      }
    }
    return ordered;
  }

  private static NodeGroup of(String id, List<NodeInstanceInfo> instances, Layout layout) {
    NodeInstance any = layout.instance(instances.get(0).id());
    return new NodeGroup(
        id,
        instances,
        layout.containerOf(any).map(NodeInstance::nodeId),
        layout.nodeOf(any).relationships().stream()
            .filter(relationship -> relationship.kind() != Relationship.Kind.CONTAINED_IN)
            .toList());
  }

  /** How many of these instances are in each state. */
  static List<StateBadge> countByState(List<NodeInstanceInfo> instances) {
    return StateBadge.counting(instances, NodeInstanceInfo::state, StateBadge::of);
  }
}
