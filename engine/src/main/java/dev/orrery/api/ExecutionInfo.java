package dev.orrery.api;

import dev.orrery.dsl.api.value.Value;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One run of a workflow on a deployment.
 *
 * @param error why it failed, in one line
 * @param failures the operations that made it fail; the first twenty, if there are more
 * @param causedBy the execution of another deployment that it is a part of
 * @param startedAt absent while it is queued
 */
public record ExecutionInfo(
    String id,
    String deploymentId,
    String blueprintId,
    String workflowId,
    Value.Dict parameters,
    ExecutionStatus status,
    Optional<String> error,
    List<OperationFailure> failures,
    String createdBy,
    Optional<String> causedBy,
    Instant createdAt,
    Optional<Instant> startedAt,
    Optional<Instant> endedAt) {
  public ExecutionInfo {
    failures = List.copyOf(failures);
  }
}
