package dev.orrery.api;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Runs of workflows. */
public interface Executions {
  /** The workflows that can be started on a deployment, by id. */
  CompletionStage<List<WorkflowInfo>> workflows(String deploymentId);

  /**
   * Starts or queues a workflow, and completes once that is journaled. A request that cannot run is
   * refused before anything is journaled. The execution goes on until it ends or the engine closes.
   */
  CompletionStage<ExecutionInfo> start(ExecutionRequest request);

  /** The same, with another environment for its scripts. */
  default CompletionStage<ExecutionInfo> start(
      ExecutionRequest request, CommandEnvironment environment) {
    throw new UnsupportedOperationException("this engine has only its own environment");
  }

  /**
   * Completes when the execution has ended, however it ends. If a crash cut it off, this carries it
   * on, and those before it in the queue; reading does not.
   */
  CompletionStage<ExecutionInfo> drive(String id);

  /** The same, with another environment for its scripts, unless it is running already. */
  default CompletionStage<ExecutionInfo> drive(String id, CommandEnvironment environment) {
    throw new UnsupportedOperationException("this engine has only its own environment");
  }

  /**
   * Ends an execution early, or takes it out of the queue. It completes once that is journaled;
   * {@link #drive} waits for the end. A firmer cancellation may follow.
   */
  CompletionStage<ExecutionInfo> cancel(
      String id, Cancellation how, @RequestedBy String requestedBy);

  /**
   * Takes up an execution that failed, was cancelled or was cut off by a crash, and completes once
   * that is journaled. Finished steps are kept, and failed ones run again. It is refused if
   * anything but checks and refreshes of proxies has run since.
   *
   * @param resetOperations whether operations that a kill cut off may run again; without it they
   *     cause a refusal
   */
  CompletionStage<ExecutionInfo> resume(
      String id, boolean resetOperations, @RequestedBy String requestedBy);

  /** The same, with another environment for its scripts, unless it is running already. */
  default CompletionStage<ExecutionInfo> resume(
      String id,
      boolean resetOperations,
      @RequestedBy String requestedBy,
      CommandEnvironment environment) {
    throw new UnsupportedOperationException("this engine has only its own environment");
  }

  CompletionStage<Resumability> resumability(String id);

  /** Has proxies take the changes that a crash kept from them. */
  CompletionStage<Void> catchUp();

  /**
   * Completes when this engine has nothing left to see through: neither what it was asked to start
   * or drive, nor what that caused in other deployments.
   */
  CompletionStage<Void> whenIdle();

  /**
   * Completes when what the deployment's executions have set off has ended: in its consumers, and
   * through the REST client.
   */
  CompletionStage<Void> whenSettled(String deploymentId);

  CompletionStage<ExecutionInfo> get(String id);

  /** All executions, oldest first. */
  CompletionStage<List<ExecutionInfo>> list();

  /** One deployment's executions, oldest first. */
  CompletionStage<List<ExecutionInfo>> list(String deploymentId);

  /** The executions that have not ended, oldest first. */
  CompletionStage<List<ExecutionInfo>> unfinished();

  /**
   * Whether this engine is seeing the execution through. One that has not ended, and that no engine
   * sees through, was cut off. An engine that cannot tell says false.
   */
  default CompletionStage<Boolean> isRunning(String id) {
    return CompletableFuture.completedStage(false);
  }
}
