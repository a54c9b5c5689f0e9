package dev.orrery.engine.execution;

import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;

/**
 * The executions that are queued in the same write as another's success, so no crash loses them.
 */
public interface FollowUps {
  /** Of the deployment's unfinished execution, in the order in which they are to run. */
  List<ExecutionSpec> of(Deployment state);

  /** Throws a {@link Refusal} if this is such an execution, and its turn has come too late. */
  void requireStillWanted(ExecutionSpec spec, WorkflowContext context);
}
