package dev.orrery.api;

import java.time.Instant;

/** A deployment, as lists show it. */
public record DeploymentInfo(
    String id,
    String blueprintId,
    DeploymentState state,
    String createdBy,
    Instant createdAt,
    Instant updatedAt) {}
