package dev.orrery.engine.deployment;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.OperationFailure;
import java.util.List;
import java.util.Optional;

/**
 * How an execution ended, and in what state it left the instances.
 *
 * @param subscriptions all that the deployment has from now on, if some have expired or begun
 */
public record ExecutionResult(
    ExecutionStatus status,
    Optional<String> error,
    List<OperationFailure> failures,
    InstanceCounts census,
    Optional<List<Subscription>> subscriptions) {
  private static final int MOST_FAILURES = 20;

  public ExecutionResult {
    failures = failures.stream().limit(MOST_FAILURES).toList();
  }
}
