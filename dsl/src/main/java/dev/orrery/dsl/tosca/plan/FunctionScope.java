package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.RequirementMatch;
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
record FunctionScope(
    Optional<EntityTemplate> node,
    Optional<RequirementMatch> relationship,
    boolean inOperation,
    Set<String> parameters) {
  static final FunctionScope TOPOLOGY =
      new FunctionScope(Optional.empty(), Optional.empty(), false, Set.of());

  static FunctionScope in(EntityTemplate node) {
    return new FunctionScope(Optional.of(node), Optional.empty(), false, Set.of());
  }

  FunctionScope along(RequirementMatch match, boolean operation) {
    return new FunctionScope(node, Optional.of(match), operation, parameters);
  }

  FunctionScope withParameters(Set<String> names) {
    return new FunctionScope(node, relationship, inOperation, names);
  }
}
