package dev.orrery.spi.storage;

import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import java.time.Instant;

/** A line that an operation logged or printed. */
public record LogLine(
    Instant time,
    String deploymentId,
    String executionId,
    OperationRef operation,
    LogLevel level,
    String message) {}
