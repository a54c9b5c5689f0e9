package dev.orrery.engine.workflow;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;

/** What the engine tells its own workflows, beyond what it tells everyone's. */
public interface BuiltInWorkflowContext extends WorkflowContext {
  /** Every context that the engine hands to a workflow is one. */
  static BuiltInWorkflowContext of(WorkflowContext context) {
    return (BuiltInWorkflowContext) context;
  }

  /** The deployment's present plan, inputs and files. */
  PlanRevision revision();

  Layout layoutOf(PlanRevision revision);

  /** The deployment's revision with this number, or else a refusal. */
  PlanRevision revision(long number);

  ChangedSecrets changedSecrets();

  RuntimeFacts facts();

  /** What a blueprint has at a path, if anything. */
  Optional<Digest> fileOf(BlueprintVersion blueprint, String path);

  /** Whether its latest install got past {@code create}. It reads the instance's whole history. */
  boolean wasCreated(String instanceId);

  /** The schedule that one of the {@linkplain #earlier earlier} phases was given. */
  Schedule scheduleOf(int phase);

  /** See {@code Deployment.obstacleToMending}. */
  Optional<String> obstacleToMending();

  /** The updates of this deployment that an execution has queued, unless that one is not listed. */
  Optional<List<ExecutionInfo>> updatesCausedBy(String executionId);
}
