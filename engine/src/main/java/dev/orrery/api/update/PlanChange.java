package dev.orrery.api.update;

import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One difference between two plans, with their inputs folded in. Cloudify calls it a step.
 *
 * @param path Cloudify's {@code entity_id}, such as {@code [nodes, web, properties, port]}. A
 *     relationship is known by its place in the new plan, or in the old one if it is removed.
 * @param subject for people, and without its node: {@code property port}
 * @param before absent for what is added
 * @param after absent for what is removed
 */
public record PlanChange(
    ChangeKind kind,
    Entity entity,
    List<String> path,
    String subject,
    Optional<Value> before,
    Optional<Value> after) {

  public PlanChange {
    path = List.copyOf(path);
  }

  /** The node that it is, or is a part of. */
  public Optional<String> nodeId() {
    return path.get(0).equals("nodes") ? Optional.of(path.get(1)) : Optional.empty();
  }

  /** What changes. A node itself is modified when its type, container or counts are. */
  public enum Entity {
    DESCRIPTION,
    INPUT,
    NODE,
    PROPERTY,
    OPERATION,
    RELATIONSHIP,
    GROUP,
    OUTPUT,
    CAPABILITY,
    WORKFLOW,
    PLUGIN;

    /** The name in output. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
