package dev.orrery.spi.rest;

import java.time.Duration;

/**
 * The execution from which a request comes.
 *
 * @param user who asked for that execution, or for the one that caused it
 */
public record RestCaller(
    String user, String deploymentId, String executionId, int maxRetries, Duration retryInterval) {}
