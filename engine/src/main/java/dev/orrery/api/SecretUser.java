package dev.orrery.api;

import java.util.List;

/**
 * A deployment that reads a secret with {@code get_secret}.
 *
 * @param nodeIds the nodes that read it; none if only outputs or the like do
 * @param staleInstanceIds the instances that were made with another value of it
 */
public record SecretUser(String deploymentId, List<String> nodeIds, List<String> staleInstanceIds) {
  public SecretUser {
    nodeIds = List.copyOf(nodeIds);
    staleInstanceIds = List.copyOf(staleInstanceIds);
  }

  /** For people: {@code shop (db, web)}. */
  public String describe() {
    return nodeIds.isEmpty()
        ? deploymentId
        : "%s (%s)".formatted(deploymentId, String.join(", ", nodeIds));
  }
}
