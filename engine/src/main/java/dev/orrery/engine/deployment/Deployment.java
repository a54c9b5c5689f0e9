package dev.orrery.engine.deployment;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * All that a deployment's stream says.
 *
 * @param info absent until it is created
 * @param revision absent until it is created, and kept after it is deleted
 * @param census as of the end of the latest execution
 */
public record Deployment(
    Optional<DeploymentInfo> info,
    Optional<Revision> revision,
    Census census,
    Optional<Execution> latest,
    Chain chain) {

  public static final Deployment NONE =
      new Deployment(
          Optional.empty(), Optional.empty(), Census.NONE, Optional.empty(), Chain.EMPTY);

  public DeploymentState state() {
    return info.map(DeploymentInfo::state).orElse(DeploymentState.UNINITIALIZED);
  }

  public boolean exists() {
    return state() != DeploymentState.UNINITIALIZED && state() != DeploymentState.DELETED;
  }

  /** How many executions have started. The count goes on if the id is used again. */
  public int executions() {
    return latest.map(Execution::number).orElse(0);
  }

  /** The execution that has not ended. */
  public Optional<Execution> unfinished() {
    return latest.filter(execution -> execution.conclusion().isEmpty());
  }

  /** The refusal of a request that must wait for the unfinished execution. */
  public Optional<Refusal> busy() {
    return unfinished()
        .map(
            execution ->
                new Refusal(
                    Refusal.Reason.BUSY,
                    "the deployment '%s' has an unfinished %s (execution %s): resume or cancel it"
                        .formatted(
                            info.orElseThrow().id(),
                            execution.order().workflowId(),
                            execution.id())));
  }

  public static Refusal missing(String id) {
    return new Refusal(Refusal.Reason.NOT_FOUND, "there is no deployment '%s'".formatted(id));
  }

  public static Refusal taken(String id) {
    return new Refusal(
        Refusal.Reason.ALREADY_EXISTS, "the deployment '%s' exists already".formatted(id));
  }

  Deployment in(DeploymentState state, Instant at) {
    DeploymentInfo was = info.orElseThrow();
    DeploymentInfo now =
        new DeploymentInfo(
            was.id(),
            revision.orElseThrow().blueprintId(),
            state,
            was.createdBy(),
            was.createdAt(),
            at);
    return new Deployment(Optional.of(now), revision, census, latest, chain);
  }

  Deployment revised(Revision changed) {
    return new Deployment(info, Optional.of(changed), census, latest, chain);
  }

  Deployment counted(Census changed) {
    return new Deployment(info, revision, changed, latest, chain);
  }

  Deployment with(Execution execution) {
    return new Deployment(info, revision, census, Optional.of(execution), chain);
  }

  Deployment sealed(Digest seal) {
    return new Deployment(
        info, revision, census, latest, new Chain(chain.version(), Optional.of(seal)));
  }

  Deployment oneEventOn() {
    return new Deployment(
        info, revision, census, latest, new Chain(chain.version() + 1, chain.seal()));
  }

  /** What lists show of the latest execution. */
  public ExecutionInfo latestInfo() {
    Execution execution = latest.orElseThrow();
    Order order = execution.order();
    return new ExecutionInfo(
        execution.id(),
        info.orElseThrow().id(),
        revision.orElseThrow().blueprintId(),
        order.workflowId(),
        order.parameters(),
        execution.status(),
        execution.conclusion().flatMap(Conclusion::error),
        execution.conclusion().map(Conclusion::failures).orElse(List.of()),
        order.requestedBy(),
        execution.startedAt(),
        execution.endedAt());
  }
}
