package dev.orrery.api;

import java.time.Instant;
import java.util.Optional;

/**
 * An uploaded blueprint.
 *
 * @param plan names the compiled plan
 * @param files names the list of its files
 * @param uploadedFor the deployment whose install uploaded it, and whose next install may replace
 *     it
 */
public record BlueprintInfo(
    String id,
    String mainFile,
    Optional<String> description,
    Digest plan,
    Digest files,
    Optional<String> uploadedFor,
    String createdBy,
    Instant createdAt) {}
