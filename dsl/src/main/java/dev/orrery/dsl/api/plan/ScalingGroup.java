package dev.orrery.dsl.api.plan;

import java.util.List;

/**
 * Nodes that are multiplied together.
 *
 * @param members nodes and other scaling groups, less those that come with their container
 */
public record ScalingGroup(List<String> members, Scaling scaling) {
  public ScalingGroup {
    members = List.copyOf(members);
  }
}
