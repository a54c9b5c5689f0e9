package dev.orrery.dsl.api.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A topology, indexed. It never changes, so threads may share it. */
public final class Layout {
  private final Topology topology;
  private final Map<String, NodeInstance> byId = new HashMap<>();
  private final Map<String, List<NodeInstance>> byNode = new HashMap<>();

  /** Indexes the topology, in time proportional to its instances. */
  public Layout(Topology topology) {
    this.topology = topology;
    for (NodeInstance instance : topology.instances()) {
      byId.put(instance.id(), instance);
      byNode.computeIfAbsent(instance.nodeId(), node -> new ArrayList<>()).add(instance);
    }
    byNode.replaceAll((node, instances) -> List.copyOf(instances));
  }

  /** What was indexed. */
  public Topology topology() {
    return topology;
  }

  /** The topology's plan. */
  public List<NodeInstance> instances() {
    return topology.instances();
  }

  public Plan plan() {
    return topology.plan();
  }

  /** The instance with this id, if there is one. */
  public Optional<NodeInstance> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /**
   * The instance with this id.
   *
   * @throws IllegalArgumentException if there is none
   */
  public NodeInstance instance(String id) {
    return find(id)
        .orElseThrow(
            () -> new IllegalArgumentException("no node instance has the id '" + id + "'"));
  }

  /** The node that this is an instance of. */
  public Node nodeOf(NodeInstance instance) {
    return Objects.requireNonNull(plan().nodes().get(instance.nodeId()), instance.nodeId());
  }

  /** A node's instances, in the topology's order. */
  public List<NodeInstance> instancesOf(String nodeId) {
    return byNode.getOrDefault(nodeId, List.of());
  }

  /** The relationship that one of {@code source}'s links stands for. */
  public Relationship relationship(NodeInstance source, Link link) {
    return nodeOf(source).relationships().get(link.relationship());
  }

  /** The instance that this one is contained in. */
  public Optional<NodeInstance> containerOf(NodeInstance instance) {
    return instance.links().stream()
        .filter(link -> relationship(instance, link).kind() == Relationship.Kind.CONTAINED_IN)
        .findFirst()
        .map(link -> instance(link.targetId()));
  }
}
