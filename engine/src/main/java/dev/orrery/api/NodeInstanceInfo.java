package dev.orrery.api;

import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Optional;

/**
 * A node instance, with its present state.
 *
 * @param runtimeProperties with what is {@linkplain Sensitives sensitive} marked; in an audit,
 *     encrypted
 * @param systemProperties what workflows have noted about it, such as its last status check
 * @param version how many events it has journaled
 */
public record NodeInstanceInfo(
    String id,
    String nodeId,
    String deploymentId,
    int index,
    Optional<String> hostId,
    InstanceState state,
    Value.Dict runtimeProperties,
    Value.Dict systemProperties,
    List<Target> relationships,
    long version) {
  public NodeInstanceInfo {
    relationships = List.copyOf(relationships);
  }

  /** The last verdicts of its checks. */
  public InstanceHealth health() {
    return InstanceHealth.of(state, systemProperties);
  }

  /** A relationship of this type to one instance of that node. */
  public record Target(String type, String targetId, String targetNodeId) {}
}
