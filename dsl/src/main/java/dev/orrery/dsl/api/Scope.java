package dev.orrery.dsl.api;

import java.util.Optional;

/** What {@code SELF}, {@code SOURCE} and {@code TARGET} stand for in an evaluation. */
public record Scope(Optional<String> self, Optional<String> source, Optional<String> target) {
  /** For outputs and capabilities, where none of them has a meaning. */
  public static Scope deployment() {
    return new Scope(Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** For the properties and operations of this node instance. */
  public static Scope node(String instanceId) {
    return new Scope(Optional.of(instanceId), Optional.empty(), Optional.empty());
  }

  /** For the operations of a relationship between these node instances. */
  public static Scope relationship(String sourceId, String targetId) {
    return new Scope(Optional.empty(), Optional.of(sourceId), Optional.of(targetId));
  }
}
