package dev.orrery.engine.composition;

import dev.orrery.api.Arguments;
import dev.orrery.api.Caller;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.DeploymentGateway;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.execution.ChildExecutions;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.workflow.Errand;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Starts, resumes and cancels executions for the execution that they are a part of. */
public record ChildExecutionRunner(
    Executions executions, DeploymentGateway gateway, Catalog catalog) implements ChildExecutions {

  static ExecutionRequest partOf(
      String executionId, RetryPolicy retries, ExecutionRequest request) {
    return request
        .withCause(executionId)
        .withQueue(true)
        .withTaskRetries(retries.limit())
        .withTaskRetryInterval(retries.interval());
  }

  @Override
  public void resume(ExecutionSpec parent) {
    for (ExecutionInfo child : unfinished(parent)) {
      var unused = executions.drive(child.id());
    }
  }

  private List<ExecutionInfo> unfinished(ExecutionSpec parent) {
    return catalog.executionsCausedBy(parent.executionId()).stream()
        .filter(child -> !child.status().hasEnded())
        .toList();
  }

  @Override
  public CompletionStage<?> cancel(ExecutionSpec parent, Cancellation how) {
    return gateway
        .call(() -> unfinished(parent))
        .thenCompose(
            children -> CompletionStages.all(children.stream().map(child -> cancel(child, how))));
  }

  private CompletionStage<ExecutionInfo> cancel(ExecutionInfo child, Cancellation how) {
    return executions
        .cancel(child.id(), how, child.createdBy())
        .exceptionally(
            failure -> {
              Refusal refusal = refusalIn(failure);
              if (refusal.reason() != Refusal.Reason.CONFLICT) {
                throw refusal;
              }
              return child; // It has ended meanwhile.
            })
        .thenCompose(asked -> executions.drive(child.id()));
  }

  @Override
  public CompletionStage<Optional<String>> runErrands(String deploymentId, Execution parent) {
    List<PlannedPhase> phases = parent.phases();
    int index = phases.size() - 1;
    return gateway
        .call(() -> outstanding(parent, phases.get(index)))
        .thenCompose(
            errands -> {
              // One at a time, since a later one may be what an earlier one uses.
              CompletionStage<Optional<String>> failure =
                  CompletableFuture.completedStage(Optional.empty());
              for (Errand errand : errands) {
                String key = "%s-%d-%s".formatted(parent.id(), index, errand.workflowId());
                failure =
                    failure.thenCompose(
                        earlier ->
                            earlier.isPresent()
                                ? CompletableFuture.completedStage(earlier)
                                : run(errand, key, deploymentId, parent.spec()));
              }
              return failure;
            });
  }

  /** A resume repeats no errand that has succeeded. */
  private List<Errand> outstanding(Execution parent, PlannedPhase phase) {
    List<ExecutionInfo> earlier =
        phase.continues() ? catalog.executionsCausedBy(parent.id()) : List.of();
    return phase.errands().stream()
        .filter(errand -> catalog.deployment(errand.deploymentId()).isPresent())
        .filter(
            errand ->
                earlier.stream()
                    .noneMatch(
                        child ->
                            child.status() == ExecutionStatus.TERMINATED
                                && child.deploymentId().equals(errand.deploymentId())
                                && child.workflowId().equals(errand.workflowId())))
        .toList();
  }

  private CompletionStage<Optional<String>> run(
      Errand errand, String key, String deploymentId, ExecutionSpec parent) {
    String asker = new Caller(deploymentId, parent.workflowId()).name();
    ExecutionRequest request =
        ExecutionRequest.of(errand.deploymentId(), errand.workflowId(), asker)
            .withParameters(Arguments.of(errand.parameters()))
            .withCustomParameters(true)
            .withForce(errand.force())
            .withIdempotencyKey(key);
    String what = "%s of '%s'".formatted(errand.workflowId(), errand.deploymentId());
    return executions
        .start(partOf(parent.executionId(), parent.retries(), request))
        .thenCompose(started -> executions.drive(started.id()))
        .thenApply(
            ended ->
                ended.status() == ExecutionStatus.CANCELLED
                    ? Optional.of(what + " was cancelled")
                    : ended.error().map(why -> what + " failed: " + why))
        .exceptionally(
            failure -> {
              Refusal refusal = refusalIn(failure);
              if (refusal.reason() == Refusal.Reason.UNAVAILABLE) {
                throw refusal;
              }
              return Optional.of(what + " was refused: " + refusal.getMessage())
                  .filter(any -> refusal.reason() != Refusal.Reason.RULED_OUT);
            });
  }

  /** Any other failure is thrown again. */
  private static Refusal refusalIn(Throwable failure) {
    if (failure.getCause() instanceof Refusal refusal) {
      return refusal;
    }
    throw new IllegalStateException(failure);
  }
}
