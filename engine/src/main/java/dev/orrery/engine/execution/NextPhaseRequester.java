package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentCommand;
import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionResult;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.instance.state.InstanceStates;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.apache.pekko.actor.typed.ActorRef;

/**
 * Between a driver's phases: waits for child executions, asks the workflow what is next off the
 * actor's thread, and sends the answer to the deployment.
 */
final class NextPhaseRequester {
  record Planned(WorkflowCall call, DeploymentChange change) implements DriverCommand {}

  record Asleep(WorkflowCall call, Duration duration) implements DriverCommand {}

  record Awake(WorkflowCall call) implements DriverCommand {}

  private final ActorRef<DeploymentCommand> deployment;
  private final InstanceStates states;
  private final PhasePlanner planner;
  private final ChildExecutions children;
  private final Executor planning;
  private Optional<WorkflowCall> openCall = Optional.empty();
  private Optional<ExecutionResult> result = Optional.empty();
  private boolean asleep;

  NextPhaseRequester(
      ActorRef<DeploymentCommand> deployment,
      InstanceStates states,
      PhasePlanner planner,
      ChildExecutions children,
      Executor planning) {
    this.deployment = deployment;
    this.states = states;
    this.planner = planner;
    this.children = children;
    this.planning = planning;
  }

  /** The answer to any earlier question no longer counts. */
  CompletionStage<DriverCommand> ask(Deployment state) {
    Execution execution = state.latest().orElseThrow();
    WorkflowCall call = new WorkflowCall();
    openCall = Optional.of(call);
    asleep = false;
    // Once the workflow has said how it ends, only a cancel can change that.
    Optional<ExecutionResult> known = result.filter(any -> execution.cancellation().isEmpty());
    return childrenDone(state.id(), execution)
        .thenApplyAsync(
            failure -> {
              try {
                return new Planned(
                    call,
                    known.isPresent()
                        ? planner.end(state, states, known.get())
                        : planner.next(state, states, call, failure));
              } catch (WorkflowSleep sleep) {
                return new Asleep(call, sleep.duration());
              }
            },
            planning);
  }

  boolean isOpen(WorkflowCall call) {
    return openCall.equals(Optional.of(call));
  }

  void fellAsleep() {
    asleep = true;
  }

  /**
   * Completes when other deployments have done their part of the phase, and says why one failed.
   */
  private CompletionStage<Optional<String>> childrenDone(String deploymentId, Execution execution) {
    if (execution.cancellation().isPresent()) {
      return children
          .cancel(execution.spec(), execution.cancellation().get())
          .thenApply(ended -> Optional.empty());
    }
    List<PlannedPhase> phases = execution.phases();
    return phases.isEmpty() || phases.get(phases.size() - 1).errands().isEmpty()
        ? CompletableFuture.completedStage(Optional.empty())
        : children.runErrands(deploymentId, execution);
  }

  void answered(Planned answer) {
    if (isOpen(answer.call())) {
      openCall = Optional.empty();
      if (answer.change() instanceof DeploymentChange.End end) {
        result = Optional.of(end.result());
      }
      deployment.tell(new DeploymentCommand.FromDriver(answer.change()));
    }
  }

  /**
   * Passes a cancel on at once, while the execution's own operations may still be ending. Returns
   * whether the workflow's answer is no longer to be waited for.
   */
  boolean cancel(ExecutionSpec spec, Cancellation how) {
    var unused = children.cancel(spec, how);
    openCall.ifPresent(WorkflowCall::interrupt);
    return openCall.isPresent() && (asleep || how != Cancellation.CANCEL);
  }

  void close(ExecutionSpec spec) {
    openCall.ifPresent(WorkflowCall::interrupt);
    planner.release(spec);
  }
}
