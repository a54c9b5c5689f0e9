package dev.orrery.engine.deployment;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.spi.workflow.BlueprintVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * What an execution was asked to do, and by whom.
 *
 * @param workflowId the name that was asked for
 * @param parameters complete with defaults
 * @param request what a request with an idempotency key asked for, to compare repeats with
 * @param timeLimit counts from the start, and anew from each resume
 * @param blueprint what an update's blueprint id stood for when it was asked for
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
    Optional<Digest> request,
    Optional<Duration> timeLimit,
    Optional<BlueprintVersion> blueprint) {

  /** The reason of the update that a check for drift queues. */
  public static final String TO_MEND = "to mend drift";

  /** Whether it only looks at instances or copies values, and so leaves others' work as it is. */
  public boolean isHousekeeping() {
    return isRefresh()
        || implementation.isBuiltIn("check_status")
        || implementation.isBuiltIn("check_drift");
  }

  private boolean isRefresh() {
    return implementation.isBuiltIn("refresh_proxies");
  }

  /** Whether it is the update that a check for drift has queued. */
  public boolean isMend() {
    return implementation.isBuiltIn("update")
        && causedBy.isPresent()
        && reason.equals(Optional.of(TO_MEND));
  }

  public boolean isScheduled() {
    return Principal.named(requestedBy) instanceof Principal.OfSchedule;
  }

  /** Whether it is housekeeping that began by itself, which nobody can know to wait for. */
  public boolean isBackground() {
    return isRefresh() || (isHousekeeping() && isScheduled());
  }

  public ExecutionSpec withBlueprint(BlueprintVersion version) {
    return new ExecutionSpec(
        executionId,
        workflowId,
        implementation,
        parameters,
        retries,
        requestedBy,
        reason,
        causedBy,
        requestedAt,
        request,
        timeLimit,
        Optional.of(version));
  }
}
