package dev.orrery.api.schedule;

import java.time.Instant;
import java.util.Optional;

/**
 * A schedule, and how far it is.
 *
 * @param next absent if it is disabled, or has had its last occurrence
 * @param problem why its last occurrence started nothing, if it did not
 */
public record ScheduleInfo(
    String deploymentId,
    String id,
    Routine routine,
    Optional<Instant> next,
    Optional<String> latestExecutionId,
    Optional<String> problem,
    String createdBy,
    Instant createdAt) {}
