package dev.orrery.spi.plugin;

import dev.orrery.api.Digest;
import java.util.Optional;

/**
 * A place in another deployment's event stream. There is news after it once that deployment has
 * been created, revised or deleted, or has ended an execution.
 *
 * @param seal its latest seal at that place; none before it was first created
 */
public record Cursor(String deploymentId, Optional<Digest> seal) {}
