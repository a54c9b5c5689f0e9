package dev.orrery.engine.deployment;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.RetryPolicy;

/**
 * What an execution was asked to do, and by whom.
 *
 * @param workflowId the name that was asked for
 * @param implementation the registered workflow that the name stood for
 * @param parameters complete with defaults
 */
public record Order(
    String executionId,
    String workflowId,
    String implementation,
    Value.Dict parameters,
    RetryPolicy retries,
    String requestedBy) {}
