package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.workflow.WorkflowImplementation;
import java.time.Instant;
import java.util.Optional;

/**
 * What an execution was asked to do, and by whom.
 *
 * @param workflowId the name that was asked for
 * @param parameters complete with defaults
 * @param request what a request with an idempotency key asked for, to compare repeats with
 */
public record ExecutionSpec(
    String executionId,
    String workflowId,
    WorkflowImplementation implementation,
    Value.Dict parameters,
    RetryPolicy retries,
    String requestedBy,
    Optional<String> reason,
    Optional<String> causedBy,
    Instant requestedAt,
    Optional<Digest> request) {}
