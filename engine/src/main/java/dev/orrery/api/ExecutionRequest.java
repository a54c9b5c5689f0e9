package dev.orrery.api;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Asks for a workflow to be run. It is immutable: each {@code with} method gives a changed copy.
 */
public final class ExecutionRequest {
  private final String deploymentId;
  private final String workflowId;
  private String requestedBy;
  private Arguments parameters = Arguments.none();
  private Optional<Integer> taskRetries = Optional.empty();
  private Optional<Duration> taskRetryInterval = Optional.empty();
  private Optional<Duration> timeLimit = Optional.empty();
  private Optional<String> idempotencyKey = Optional.empty();
  private Optional<String> causedBy = Optional.empty();
  private boolean queue;
  private boolean force;
  private boolean allowCustomParameters;

  private ExecutionRequest(String deploymentId, String workflowId, String requestedBy) {
    this.deploymentId = Objects.requireNonNull(deploymentId, "deploymentId");
    this.workflowId = Objects.requireNonNull(workflowId, "workflowId");
    this.requestedBy = Objects.requireNonNull(requestedBy, "requestedBy");
  }

  /** A request with no parameters, which the journal will say that this caller made. */
  public static ExecutionRequest of(String deploymentId, String workflowId, String requestedBy) {
    return new ExecutionRequest(deploymentId, workflowId, requestedBy);
  }

  private ExecutionRequest with(Consumer<ExecutionRequest> change) {
    ExecutionRequest copy = new ExecutionRequest(deploymentId, workflowId, requestedBy);
    copy.parameters = parameters;
    copy.taskRetries = taskRetries;
    copy.taskRetryInterval = taskRetryInterval;
    copy.timeLimit = timeLimit;
    copy.idempotencyKey = idempotencyKey;
    copy.causedBy = causedBy;
    copy.queue = queue;
    copy.force = force;
    copy.allowCustomParameters = allowCustomParameters;
    change.accept(copy);
    return copy;
  }

  /** The same request, in another name. */
  public ExecutionRequest withRequestedBy(String name) {
    return with(copy -> copy.requestedBy = Objects.requireNonNull(name, "name"));
  }

  public ExecutionRequest withParameters(Arguments given) {
    return with(copy -> copy.parameters = given);
  }

  /** In place of the setting {@code orrery.operations.retries}; -1 for no limit. */
  public ExecutionRequest withTaskRetries(int retries) {
    return with(copy -> copy.taskRetries = Optional.of(retries));
  }

  /** In place of the setting {@code orrery.operations.retry-interval}. */
  public ExecutionRequest withTaskRetryInterval(Duration interval) {
    return with(copy -> copy.taskRetryInterval = Optional.of(interval));
  }

  /**
   * Has the execution killed, and end as failed, once it has run for so long. The time counts from
   * its start, goes on through a crash, and begins anew with a resume.
   */
  public ExecutionRequest withTimeLimit(Duration limit) {
    return with(copy -> copy.timeLimit = Optional.of(limit));
  }

  /** Sets those of the three limits that are given. */
  public ExecutionRequest withLimits(ExecutionLimits limits) {
    return with(
        copy -> {
          copy.timeLimit = limits.timeLimit().or(this::timeLimit);
          copy.taskRetries = limits.taskRetries().or(this::taskRetries);
          copy.taskRetryInterval = limits.taskRetryInterval().or(this::taskRetryInterval);
        });
  }

  /**
   * Of all requests to one deployment with this key, only the first starts an execution. The others
   * get that one, or a {@link Refusal.Reason#CONFLICT} if they ask for something else: another
   * workflow, other parameters, limits or force.
   */
  public ExecutionRequest withIdempotencyKey(String key) {
    return with(copy -> copy.idempotencyKey = Optional.of(key));
  }

  /**
   * Makes it a part of another deployment's execution, to be carried on and cancelled with that.
   */
  public ExecutionRequest withCause(String executionId) {
    return with(copy -> copy.causedBy = Optional.of(executionId));
  }

  /**
   * Whether to wait for the deployment's other executions, instead of being refused. Every request
   * waits for a scheduled check or a proxy's refresh.
   */
  public ExecutionRequest withQueue(boolean wanted) {
    return with(copy -> copy.queue = wanted);
  }

  /** Whether to uninstall even a deployment that others consume. */
  public ExecutionRequest withForce(boolean wanted) {
    return with(copy -> copy.force = wanted);
  }

  /** Whether to pass on parameters that are not declared. */
  public ExecutionRequest withCustomParameters(boolean allowed) {
    return with(copy -> copy.allowCustomParameters = allowed);
  }

  public String deploymentId() {
    return deploymentId;
  }

  public String workflowId() {
    return workflowId;
  }

  public String requestedBy() {
    return requestedBy;
  }

  public Arguments parameters() {
    return parameters;
  }

  public Optional<Integer> taskRetries() {
    return taskRetries;
  }

  public Optional<Duration> taskRetryInterval() {
    return taskRetryInterval;
  }

  public Optional<Duration> timeLimit() {
    return timeLimit;
  }

  public Optional<String> idempotencyKey() {
    return idempotencyKey;
  }

  public Optional<String> causedBy() {
    return causedBy;
  }

  public boolean queue() {
    return queue;
  }

  public boolean force() {
    return force;
  }

  public boolean allowCustomParameters() {
    return allowCustomParameters;
  }
}
