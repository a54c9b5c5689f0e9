package dev.orrery.engine.service;

import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.execution.FollowUps;
import dev.orrery.engine.workflow.health.CheckWorkflow;
import dev.orrery.engine.workflow.health.DriftMend;
import dev.orrery.engine.workflow.update.Update;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;

/** What follows a check that is to mend drift: an update, and a check of whether that helped. */
public record DriftMending(ExecutionSpecFactory specs, Catalog catalog) implements FollowUps {
  @Override
  public List<ExecutionSpec> of(Deployment state) {
    Execution check = state.unfinished().orElseThrow();
    if (check.phases().stream().noneMatch(phase -> DriftMend.isDecidedBy(phase.memo()))) {
      return List.of();
    }
    return List.of(
        following(check.spec(), state.id(), Update.NAME, ExecutionSpec.TO_MEND),
        following(
            check.spec(), state.id(), CheckWorkflow.DRIFT, "to see whether the drift is gone"));
  }

  /** A person's update goes first in the queue, and may have failed since the check. */
  @Override
  public void requireStillWanted(ExecutionSpec spec, WorkflowContext context) {
    boolean mends =
        spec.implementation().isBuiltIn(Update.NAME)
            && spec.causedBy()
                .flatMap(catalog::execution)
                .filter(cause -> cause.deploymentId().equals(context.deploymentId()))
                .isPresent();
    Optional<String> obstacle = mends ? DriftMend.obstacle(context) : Optional.empty();
    if (obstacle.isPresent()) {
      throw Refusal.conflict(DriftMend.REFUSED + obstacle.get());
    }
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
