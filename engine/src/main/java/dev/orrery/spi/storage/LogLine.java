package dev.orrery.spi.storage;

import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import java.time.Instant;
import java.util.Optional;

/** A line that an operation logged or printed; one without an operation is the workflow's own. */
public record LogLine(
    Instant time,
    String deploymentId,
    String executionId,
    Optional<OperationRef> operation,
    LogLevel level,
    String message) {}
