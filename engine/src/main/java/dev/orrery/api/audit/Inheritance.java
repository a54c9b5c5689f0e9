package dev.orrery.api.audit;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.Mirror;
import java.util.List;
import java.util.Optional;

/**
 * Where in another deployment a runtime property's value came from.
 *
 * @param path within the section; empty for all of it
 * @param seal the producer's, when the value was read
 * @param sources the writes whose values it was made of then. There are none for a constant or an
 *     input, and they are unknown if the producer's history is not at hand, as in an export
 */
public record Inheritance(
    String deploymentId,
    Mirror.Section section,
    ValuePath path,
    Optional<Digest> seal,
    Optional<List<Source>> sources) {
  /** The last write to one of the producer's runtime properties. It may be inherited in turn. */
  public record Source(String instanceId, ValuePath property, PropertyWrite write) {}
}
