package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** The executions that an execution has caused in other deployments. */
public interface ChildExecutions {
  /** Resumes those that a crash cut off. May block. */
  void resume(ExecutionSpec parent);

  /** Cancels them, and completes when all have ended. */
  CompletionStage<?> cancel(ExecutionSpec parent, Cancellation how);

  /** Runs the errands of the execution's last phase, and says why the first that failed did. */
  CompletionStage<Optional<String>> runErrands(String deploymentId, Execution parent);
}
