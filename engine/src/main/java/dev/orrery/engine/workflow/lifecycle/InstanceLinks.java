package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Groups and sorts an instance's links. */
final class InstanceLinks {
  private InstanceLinks() {}

  /** By target instance, in the order given. Two relationships may have one target. */
  static Map<String, List<Link>> byTarget(List<Link> links) {
    return links.stream()
        .collect(Collectors.groupingBy(Link::targetId, LinkedHashMap::new, Collectors.toList()));
  }

  static List<String> targets(NodeInstance source) {
    return source.links().stream().map(Link::targetId).distinct().toList();
  }

  static List<Link> lastRelationshipFirst(List<Link> links) {
    return links.stream().sorted(Comparator.comparingInt(Link::relationship).reversed()).toList();
  }

  /**
   * A link of the present layout as another one numbers it, if that has both its ends and its
   * relationship.
   */
  static Optional<Link> sameIn(Layout other, Layout present, NodeInstance source, Link link) {
    RelationshipKey key = RelationshipKey.of(present.nodeOf(source), link.relationship());
    return other
        .find(source.id())
        .filter(any -> other.find(link.targetId()).isPresent())
        .map(then -> RelationshipKey.allOf(other.nodeOf(then)).indexOf(key))
        .filter(index -> index >= 0)
        .map(index -> new Link(index, link.targetId()));
  }

  /** The instance as if it had no other links. */
  static NodeInstance only(NodeInstance source, List<Link> links) {
    return new NodeInstance(
        source.id(),
        source.nodeId(),
        source.index(),
        source.hostId(),
        links,
        source.scalingGroups());
  }
}
