package dev.orrery.engine.instance.state;

import dev.orrery.dsl.api.plan.Operation;
import java.time.Duration;

/**
 * How a failed operation is tried again.
 *
 * @param limit the most retries; -1 for no limit
 */
public record RetryPolicy(int limit, Duration interval) {
  /** An operation's own settings beat the execution's. */
  public RetryPolicy forOperation(Operation operation) {
    return new RetryPolicy(
        operation.maxRetries().orElse(limit), operation.retryInterval().orElse(interval));
  }

  public boolean allowsAnotherAfter(int retries) {
    return limit < 0 || retries < limit;
  }
}
