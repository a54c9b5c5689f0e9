package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.BlueprintVersion;
import java.util.Optional;

/**
 * A phase as it is journaled.
 *
 * @param topology what the deployment becomes with this phase, if it changes
 * @param blueprint the one that it adopts with this phase, if any
 * @param continues whether it is what a resume found left of the phase before it
 */
public record PlannedPhase(
    String name,
    Digest schedule,
    Optional<Digest> topology,
    Optional<BlueprintVersion> blueprint,
    Value memo,
    boolean continues) {
  public static PlannedPhase continuing(String name, Digest rest) {
    return new PlannedPhase(name, rest, Optional.empty(), Optional.empty(), Value.none(), true);
  }

  /** What the deployment is made of once this phase has begun. */
  public Revision change(Revision before) {
    BlueprintVersion next = blueprint.orElseGet(before::blueprint);
    return new Revision(next.id(), next.plan(), topology.orElse(before.topology()), next.files());
  }
}
