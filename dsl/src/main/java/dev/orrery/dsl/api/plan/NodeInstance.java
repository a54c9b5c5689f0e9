package dev.orrery.dsl.api.plan;

import java.util.List;
import java.util.Optional;

/**
 * One instance of a node.
 *
 * @param index counts from 1 among the instances of its node
 * @param hostId the outermost host instance above it, which may be itself
 * @param links in the order in which the node declares its relationships
 * @param scalingGroups the group instances between it and its container, innermost first
 */
public record NodeInstance(
    String id,
    String nodeId,
    int index,
    Optional<String> hostId,
    List<Link> links,
    List<GroupInstance> scalingGroups) {
  public NodeInstance {
    links = List.copyOf(links);
    scalingGroups = List.copyOf(scalingGroups);
  }
}
