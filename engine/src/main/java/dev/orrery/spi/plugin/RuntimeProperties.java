package dev.orrery.spi.plugin;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.Optional;

/**
 * An instance's runtime properties, as they were when the attempt first touched them, with the
 * attempt's own writes on top. The writes are stored when the attempt ends.
 *
 * <p>The first read of a relationship's target may wait for another source's attempt to end. If the
 * attempt writes a path that it has read, and someone else has changed that path all the same, it
 * is retried. Narrow paths therefore conflict least.
 */
public interface RuntimeProperties {
  /** The value at a path. {@link ValuePath#WHOLE} gives all properties. */
  Optional<Value> get(ValuePath path);

  /**
   * Sets the value at a path, and makes missing maps on the way.
   *
   * @throws IllegalArgumentException if the way leads through a scalar or past the end of a list
   * @throws IllegalStateException if the instance is no subject of the operation
   */
  void set(ValuePath path, Value value);

  /**
   * Removes the key that a path ends in, if it is there.
   *
   * @throws IllegalStateException if the instance is no subject of the operation
   */
  void remove(ValuePath path);

  /** Drops the attempt's changes that are not stored yet, and shows the latest stored values. */
  default void reload() {}
}
