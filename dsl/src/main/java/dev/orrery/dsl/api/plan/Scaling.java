package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.Optional;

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

  /** The count that a deployment begins with. Only a topology's plan has it for certain. */
  public int initial() {
    return literal(defaultInstances);
  }

  /** The lowest count that scaling may set, in a topology's plan. */
  public int least() {
    return literal(minInstances);
  }

  /** The highest count that scaling may set, in a topology's plan; empty when there is no limit. */
  public Optional<Integer> most() {
    return Optional.of(literal(maxInstances)).filter(most -> most >= 0);
  }

  /** The count itself if it is within the bounds, else the bound that it passes. */
  public int nearestAllowed(int count) {
    return Math.max(least(), Math.min(count, most().orElse(count)));
  }

  private static int literal(Expression count) {
    if (count.asWritten() instanceof Value.Int number) {
      return (int) number.value().doubleValue();
    }
    throw new IllegalStateException("not an integer: " + count.asWritten().display());
  }
}
