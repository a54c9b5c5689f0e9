package dev.orrery.dsl.api.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Two topologies, and how their instances and links differ. All is in the topologies' order.
 *
 * @param added the instances that only {@code after} has
 * @param removed the instances that only {@code before} has
 * @param linked by the id of a source that stays, the links that it gains, as {@code after} has
 *     them
 * @param unlinked by the id of a source that stays, the links that it loses, as {@code before} has
 *     them
 */
public record TopologyChange(
    Topology before,
    Topology after,
    List<NodeInstance> added,
    List<NodeInstance> removed,
    Map<String, List<Link>> linked,
    Map<String, List<Link>> unlinked) {
  /** What makes a link the same under two plans, which may number their relationships apart. */
  private record Meaning(String type, String targetId) {}

  public TopologyChange {
    added = List.copyOf(added);
    removed = List.copyOf(removed);
    linked = OrderedCopies.copyOf(linked);
    unlinked = OrderedCopies.copyOf(unlinked);
  }

  /**
   * Compares two topologies, whose plans may differ. An instance is the same when its id is, and a
   * link when its source, its target and its relationship's type are.
   */
  public static TopologyChange between(Layout before, Layout after) {
    return new TopologyChange(
        before.topology(),
        after.topology(),
        instancesOnlyIn(after, before),
        instancesOnlyIn(before, after),
        linksOnlyIn(after, before),
        linksOnlyIn(before, after));
  }

  /**
   * The instances and links of both, with the counts of {@code before}: what exists while a change
   * of counts that both adds and removes is under way.
   *
   * @throws IllegalStateException if the plans differ
   */
  public Topology meanwhile() {
    if (!before.plan().equals(after.plan())) {
      throw new IllegalStateException("instances of two plans cannot stand in one topology");
    }
    Map<String, List<NodeInstance>> byNode = new LinkedHashMap<>();
    before.plan().nodes().keySet().forEach(node -> byNode.put(node, new ArrayList<>()));
    Stream.concat(before.instances().stream().map(this::withGainedLinks), added.stream())
        .forEach(each -> byNode.computeIfAbsent(each.nodeId(), id -> new ArrayList<>()).add(each));
    return new Topology(
        before.plan(),
        before.inputs(),
        byNode.values().stream().flatMap(List::stream).toList(),
        before.scaled());
  }

  private NodeInstance withGainedLinks(NodeInstance instance) {
    List<Link> links = new ArrayList<>(instance.links());
    links.addAll(linked.getOrDefault(instance.id(), List.of()));
    links.sort(Comparator.comparingInt(Link::relationship));
    return new NodeInstance(
        instance.id(),
        instance.nodeId(),
        instance.index(),
        instance.hostId(),
        links,
        instance.scalingGroups());
  }

  private static List<NodeInstance> instancesOnlyIn(Layout one, Layout other) {
    return one.topology().instances().stream()
        .filter(instance -> other.find(instance.id()).isEmpty())
        .toList();
  }

  private static Map<String, List<Link>> linksOnlyIn(Layout one, Layout other) {
    Map<String, List<Link>> found = new LinkedHashMap<>();
    for (NodeInstance source : one.topology().instances()) {
      other
          .find(source.id())
          .map(twin -> unmatched(one, source, other, twin))
          .filter(links -> !links.isEmpty())
          .ifPresent(links -> found.put(source.id(), links));
    }
    return found;
  }

  private static List<Link> unmatched(
      Layout one, NodeInstance source, Layout other, NodeInstance twin) {
    if (source.links().equals(twin.links()) && types(one, source).equals(types(other, twin))) {
      return List.of();
    }
    Map<Meaning, Integer> spare = new HashMap<>();
    twin.links().forEach(link -> spare.merge(meaning(other, twin, link), 1, Integer::sum));
    List<Link> unmatched = new ArrayList<>();
    for (Link link : source.links()) {
      if (spare.merge(meaning(one, source, link), -1, Integer::sum) < 0) {
        unmatched.add(link);
      }
    }
    return List.copyOf(unmatched);
  }

  private static List<String> types(Layout layout, NodeInstance source) {
    return layout.nodeOf(source).relationships().stream().map(Relationship::type).toList();
  }

  private static Meaning meaning(Layout layout, NodeInstance source, Link link) {
    return new Meaning(layout.relationship(source, link).type(), link.targetId());
  }
}
