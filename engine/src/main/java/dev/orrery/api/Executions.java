package dev.orrery.api;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** Runs of workflows. */
public interface Executions {
  /**
   * Starts a workflow, and completes once that is journaled. A request that cannot run is refused
   * before anything is journaled. The execution goes on until it ends or the engine closes.
   */
  CompletionStage<ExecutionInfo> start(ExecutionRequest request);

  /**
   * Completes when the execution has ended, however it ends. If a crash cut it off, this carries it
   * on; nothing else does.
   */
  CompletionStage<ExecutionInfo> drive(String id);

  /**
   * Lets no new operation start, and completes when the execution has ended.
   *
   * @param kill whether to end running operations too, instead of waiting for them
   */
  CompletionStage<ExecutionInfo> cancel(String id, boolean kill, String requestedBy);

  CompletionStage<ExecutionInfo> get(String id);

  /** All executions, oldest first. */
  CompletionStage<List<ExecutionInfo>> list();

  /** One deployment's executions, oldest first. */
  CompletionStage<List<ExecutionInfo>> list(String deploymentId);

  /** The executions that have not ended, oldest first. */
  CompletionStage<List<ExecutionInfo>> unfinished();
}
