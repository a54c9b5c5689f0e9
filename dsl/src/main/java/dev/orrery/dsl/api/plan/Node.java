package dev.orrery.dsl.api.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A node template, with all that it inherits.
 *
 * @param typeHierarchy its type and that type's ancestors, root first
 * @param hostId the node that is its host, which may be itself
 * @param operations the mapped operations, by {@code INTERFACE.NAME}
 */
public record Node(
    String id,
    String type,
    List<String> typeHierarchy,
    Optional<String> hostId,
    Map<String, Expression> properties,
    Map<String, Operation> operations,
    List<Relationship> relationships,
    Scaling scaling) {
  public Node {
    typeHierarchy = List.copyOf(typeHierarchy);
    properties = OrderedCopies.copyOf(properties);

    operations = OrderedCopies.copyOf(operations);
    relationships = List.copyOf(relationships);
  }

  /** Whether this node is a host itself. */
  public boolean isHost() {
    return hostId.filter(id::equals).isPresent();
  }

  /** The node that this one is contained in. */
  public Optional<String> containerId() {
    for (Relationship relationship : relationships) {
      if (relationship.kind() == Relationship.Kind.CONTAINED_IN) {
        return Optional.of(relationship.targetId());
      }
    }
    return Optional.empty();
  }
}
