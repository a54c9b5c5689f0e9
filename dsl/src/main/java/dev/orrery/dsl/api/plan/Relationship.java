package dev.orrery.dsl.api.plan;

import java.util.List;
import java.util.Map;

/**
 * A node's relationship to another node.
 *
 * @param typeHierarchy its type and that type's ancestors, root first
 * @param sourceOperations the mapped operations of the source's side, by {@code INTERFACE.NAME}
 * @param targetOperations the same, of the target's side
 * @param targetFirst the operations in which the target's side runs before the source's
 */
public record Relationship(
    String type,
    List<String> typeHierarchy,
    Kind kind,
    String targetId,
    Map<String, Expression> properties,
    Map<String, Operation> sourceOperations,
    Map<String, Operation> targetOperations,
    List<String> targetFirst) {
  public Relationship {
    targetFirst = List.copyOf(targetFirst);
    typeHierarchy = List.copyOf(typeHierarchy);
    properties = OrderedCopies.copyOf(properties);
    sourceOperations = OrderedCopies.copyOf(sourceOperations);
    targetOperations = OrderedCopies.copyOf(targetOperations);
  }

  /** What a relationship means for the instances at its ends. */
  public enum Kind {
    /** Each instance of the target holds its own instances of the source. */
    CONTAINED_IN,
    /** Instances are linked as the property {@code connection_type} says. */
    CONNECTION,
    /** The type derives from no type with a meaning, so the plan cannot be instantiated. */
    UNKNOWN
  }
}
