package dev.orrery.api;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * Asks for a workflow to be run.
 *
 * @param taskRetries how often a failed operation is retried, or -1 for no limit; the setting
 *     {@code orrery.operations.retries} if absent
 * @param taskRetryInterval the pause before a retry; the setting {@code
 *     orrery.operations.retry-interval} if absent
 */
public record ExecutionRequest(
    String deploymentId,
    String workflowId,
    Arguments parameters,
    Optional<Integer> taskRetries,
    Optional<Duration> taskRetryInterval,
    String requestedBy) {
  public ExecutionRequest {
    Objects.requireNonNull(requestedBy, "requestedBy");
  }

  public static ExecutionRequest of(String deploymentId, String workflowId, String requestedBy) {
    return new ExecutionRequest(
        deploymentId,
        workflowId,
        Arguments.none(),
        Optional.empty(),
        Optional.empty(),
        requestedBy);
  }

  public ExecutionRequest withParameters(Arguments given) {
    return new ExecutionRequest(
        deploymentId, workflowId, given, taskRetries, taskRetryInterval, requestedBy);
  }

  public ExecutionRequest withTaskRetries(int retries) {
    return new ExecutionRequest(
        deploymentId, workflowId, parameters, Optional.of(retries), taskRetryInterval, requestedBy);
  }

  public ExecutionRequest withTaskRetryInterval(Duration interval) {
    return new ExecutionRequest(
        deploymentId, workflowId, parameters, taskRetries, Optional.of(interval), requestedBy);
  }
}
