package dev.orrery.api;

import java.util.List;
import java.util.Optional;

/**
 * Names an operation on a node instance, or on one side of a relationship.
 *
 * @param instanceId the instance; for a relationship, its source
 * @param name the full name, such as {@code cloudify.interfaces.lifecycle.create}
 */
public record OperationRef(String instanceId, String name, Optional<Across> relationship) {
  /** The longer first. */
  private static final List<String> USUAL_PREFIXES =
      List.of(
          "cloudify.interfaces.lifecycle.",
          "cloudify.interfaces.relationship_lifecycle.",
          "cloudify.interfaces.");

  /**
   * One relationship of the instance, and the end that runs the operation.
   *
   * @param index its place among the node's relationships, since two may have one target
   */
  public record Across(int index, String targetId, Side side) {}

  /** The instance that runs the operation. */
  public String runnerId() {
    return relationship
        .filter(across -> across.side() == Side.TARGET)
        .map(Across::targetId)
        .orElse(instanceId);
  }

  /** The end of the relationship that does not run the operation. */
  public Optional<String> otherEndId() {
    return relationship.map(
        across -> across.side() == Side.TARGET ? instanceId : across.targetId());
  }

  /** For people: {@code start} for a lifecycle's own, {@code monitoring.start} for another. */
  public String shortName() {
    for (String prefix : USUAL_PREFIXES) {
      if (name.startsWith(prefix)) {
        return name.substring(prefix.length());
      }
    }
    return name;
  }

  /** For people: {@code create on web_a1b2c3}, or {@code establish (source) on web_a1 -> db_b2}. */
  @Override
  public String toString() {
    return relationship
        .map(
            across ->
                "%s (%s) on %s -> %s"
                    .formatted(shortName(), across.side().label(), instanceId, across.targetId()))
        .orElse(shortName() + " on " + instanceId);
  }
}
