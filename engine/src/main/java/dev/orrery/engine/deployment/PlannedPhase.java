package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Errand;
import java.util.List;
import java.util.Optional;

/**
 * A phase as it is journaled.
 *
 * @param topology what the deployment becomes with this phase, if it changes
 * @param blueprint the one that it adopts with this phase, if any
 * @param labels how that changes its labels
 * @param continues whether it is what a resume found left of the phase before it
 */
public record PlannedPhase(
    String name,
    Digest schedule,
    Optional<Digest> topology,
    Optional<BlueprintVersion> blueprint,
    Optional<LabelChange> labels,
    List<Errand> errands,
    Value memo,
    boolean continues) {
  public static PlannedPhase plain(String name, Digest schedule) {
    return new PlannedPhase(
        name,
        schedule,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        Value.none(),
        false);
  }

  /** The phase that runs what is left of this one. */
  public PlannedPhase continuedBy(Digest rest) {
    return new PlannedPhase(
        name,
        rest,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        errands,
        Value.none(),
        true);
  }

  /** What the deployment is made of once this phase has begun. */
  public Revision change(Revision before) {
    BlueprintVersion next = blueprint.orElseGet(before::blueprint);
    return new Revision(next.id(), next.plan(), topology.orElse(before.topology()), next.files());
  }
}
