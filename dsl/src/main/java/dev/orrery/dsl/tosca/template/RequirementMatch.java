package dev.orrery.dsl.tosca.template;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.tosca.types.ToscaType;
import java.util.Optional;

/**
 * A requirement that has found its target.
 *
 * @param key where the relationship's values stand among its source's
 * @param template the relationship template that it uses
 */
public record RequirementMatch(
    String requirement,
    String key,
    Span span,
    EntityTemplate target,
    Optional<String> capability,
    ToscaType relationship,
    Optional<String> template) {
  public boolean isHosting() {
    return relationship.is("tosca.relationships.HostedOn");
  }
}
