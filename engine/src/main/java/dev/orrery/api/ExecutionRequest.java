package dev.orrery.api;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * Asks for a workflow to be run. Begin with {@link #of}.
 *
 * @param taskRetries how often a failed operation is retried, or -1 for no limit; the setting
 *     {@code orrery.operations.retries} if absent
 * @param taskRetryInterval the pause before a retry; the setting {@code
 *     orrery.operations.retry-interval} if absent
 * @param queue whether to wait for the deployment's other executions, instead of being refused
 * @param allowCustomParameters whether to pass on parameters that are not declared
 */
public record ExecutionRequest(
    String deploymentId,
    String workflowId,
    Arguments parameters,
    Optional<Integer> taskRetries,
    Optional<Duration> taskRetryInterval,
    boolean queue,
    boolean allowCustomParameters,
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
        false,
        false,
        requestedBy);
  }

  public ExecutionRequest withParameters(Arguments given) {
    return new ExecutionRequest(
        deploymentId,
        workflowId,
        given,
        taskRetries,
        taskRetryInterval,
        queue,
        allowCustomParameters,
        requestedBy);
  }

  public ExecutionRequest withTaskRetries(int retries) {
    return new ExecutionRequest(
        deploymentId,
        workflowId,
        parameters,
        Optional.of(retries),
        taskRetryInterval,
        queue,
        allowCustomParameters,
        requestedBy);
  }

  public ExecutionRequest withTaskRetryInterval(Duration interval) {
    return new ExecutionRequest(
        deploymentId,
        workflowId,
        parameters,
        taskRetries,
        Optional.of(interval),
        queue,
        allowCustomParameters,
        requestedBy);
  }

  public ExecutionRequest withQueue(boolean wanted) {
    return new ExecutionRequest(
        deploymentId,
        workflowId,
        parameters,
        taskRetries,
        taskRetryInterval,
        wanted,
        allowCustomParameters,
        requestedBy);
  }

  public ExecutionRequest withCustomParameters(boolean allowed) {
    return new ExecutionRequest(
        deploymentId,
        workflowId,
        parameters,
        taskRetries,
        taskRetryInterval,
        queue,
        allowed,
        requestedBy);
  }
}
