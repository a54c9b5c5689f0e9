package dev.orrery.dsl.tosca;

import dev.orrery.dsl.api.Span;
import java.util.Optional;

/**
 * A requirement that has found its target.
 *
 * @param key where the relationship's values stand among its source's
 * @param template the relationship template that it uses
 */
record Match(
    String requirement,
    String key,
    Span span,
    Template target,
    Optional<String> capability,
    Type relationship,
    Optional<String> template) {
  boolean isHosting() {
    return relationship.is("tosca.relationships.HostedOn");
  }
}
