package dev.orrery.engine.deployment;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.RetryPolicy;
import dev.orrery.engine.workflow.Implementation;
import java.time.Instant;
import java.util.Optional;

/**
 * What an execution was asked to do, and by whom.
 *
 * @param workflowId the name that was asked for
 * @param parameters complete with defaults
 */
public record Order(
    String executionId,
    String workflowId,
    Implementation implementation,
    Value.Dict parameters,
    RetryPolicy retries,
    String requestedBy,
    Optional<String> causedBy,
    Instant requestedAt) {}
