package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import java.util.Optional;

/**
 * A phase as it is journaled.
 *
 * @param topology what the deployment becomes with this phase, if it changes
 */
public record PlannedPhase(String name, Digest schedule, Optional<Digest> topology, Value memo) {}
