package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.spi.workflow.WorkflowContext;

/** What the engine tells its own workflows, beyond what it tells everyone's. */
public interface EngineContext extends WorkflowContext {
  /** Every context that the engine hands to a workflow is one. */
  static EngineContext of(WorkflowContext context) {
    return (EngineContext) context;
  }

  /** The deployment's present plan, inputs and files. */
  PlanRevision revision();

  Layout layoutOf(PlanRevision revision);

  RuntimeFacts facts();
}
