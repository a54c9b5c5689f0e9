package dev.orrery.engine.deployment;

import dev.orrery.api.Dependency;
import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.plugin.Mirror;
import java.util.List;
import java.util.Optional;

/**
 * A deployment's journaled use of another.
 *
 * @param holders the instances that must be live for it to last. The first has the mirrored
 *     properties. A function's has none
 * @param values what each mirror was last given
 * @param asOf the producer's seal when those were read
 * @param onChange the workflow to queue after they change
 * @param life that of the first holder when it subscribed. Format 1 has none
 */
public record Subscription(
    String producerId,
    Dependency.Kind kind,
    List<String> holders,
    List<Mirror> mirrors,
    List<Value> values,
    Optional<Digest> asOf,
    Optional<String> onChange,
    Optional<Integer> life) {

  public static Subscription ofFunction(String producerId) {
    return new Subscription(
        producerId,
        Dependency.Kind.FUNCTION,
        List.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  public Dependency dependencyOf(String consumerId) {
    return new Dependency(consumerId, producerId, kind);
  }

  public Subscription given(List<Value> fresh, Optional<Digest> seal) {
    return new Subscription(producerId, kind, holders, mirrors, fresh, seal, onChange, life);
  }

  /** The same use of another producer, whose values it has yet to be given. */
  public Subscription movedTo(String other) {
    return new Subscription(
        other, kind, holders, mirrors, values, Optional.empty(), onChange, life);
  }

  boolean replaces(Subscription other) {
    return producerId.equals(other.producerId) && holders.equals(other.holders);
  }
}
