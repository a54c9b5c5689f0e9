package dev.orrery.dsl.tosca;

import java.util.Optional;
import java.util.Set;

/**
 * Where a value stands, which decides what SELF, SOURCE, TARGET and HOST mean in it.
 *
 * @param node the node that it belongs to; a relationship belongs to its source
 * @param inOperation whether it is evaluated for the relationship, and not among its source's
 *     values
 * @param parameters the inputs of the workflow that it stands in
 */
record Where(
    Optional<Template> node,
    Optional<Match> relationship,
    boolean inOperation,
    Set<String> parameters) {
  static final Where TOPOLOGY = new Where(Optional.empty(), Optional.empty(), false, Set.of());

  static Where in(Template node) {
    return new Where(Optional.of(node), Optional.empty(), false, Set.of());
  }

  Where along(Match match, boolean operation) {
    return new Where(node, Optional.of(match), operation, parameters);
  }

  Where withParameters(Set<String> names) {
    return new Where(node, relationship, inOperation, names);
  }
}
