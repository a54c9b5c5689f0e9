package dev.orrery.engine.service;

import dev.orrery.api.ExecutionRequest;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.execution.FollowUps;
import dev.orrery.engine.workflow.health.CheckWorkflow;
import dev.orrery.engine.workflow.health.DriftMend;
import dev.orrery.engine.workflow.update.Update;
import java.util.List;
import java.util.Optional;

/** What follows a check that is to mend drift: an update, and a check of whether that helped. */
public record DriftMending(ExecutionSpecFactory specs) implements FollowUps {
  @Override
  public List<ExecutionSpec> of(Deployment state) {
    Execution check = state.unfinished().orElseThrow();
    if (check.phases().stream().noneMatch(phase -> DriftMend.isDecidedBy(phase.memo()))) {
      return List.of();
    }
    return List.of(
        following(check.spec(), state.id(), Update.NAME, "to mend drift"),
        following(
            check.spec(), state.id(), CheckWorkflow.DRIFT, "to see whether the drift is gone"));
  }

  private ExecutionSpec following(
      ExecutionSpec check, String deploymentId, String workflow, String reason) {
    ExecutionRequest request =
        ExecutionRequest.of(deploymentId, workflow, check.requestedBy())
            .withCause(check.executionId())
            .withTaskRetries(check.retries().limit())
            .withTaskRetryInterval(check.retries().interval());
    return specs.specOf(
        specs.newId(), request, specs.resolveRegistered(request), Optional.of(reason));
  }
}
