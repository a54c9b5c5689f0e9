package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;

/**
 * How many instances a node or a scaling group has in each instance of its container. In a {@link
 * Topology} the three are literal integers.
 *
 * @param maxInstances -1 means no limit
 */
public record Scaling(
    Expression defaultInstances, Expression minInstances, Expression maxInstances) {
  /** One instance, and no bounds. */
  public static final Scaling SINGLE =
      new Scaling(
          Expression.of(Value.of(1)), Expression.of(Value.of(0)), Expression.of(Value.of(-1)));
}
