package dev.orrery.engine.workflow.health;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;

/** Asks each instance, and both sides of its links, how the world differs from the blueprint. */
public final class CheckDrift extends CheckWorkflow {
  public CheckDrift() {
    super("check_drift", true);
  }

  @Override
  Schedule checking(Layout layout, List<NodeInstance> chosen, boolean inOrder) {
    return DriftCheck.checking(layout, chosen, inOrder, any -> Step.OnFailure.RETRY);
  }

  @Override
  Schedule storing(WorkflowContext context, List<CheckResult> verdicts) {
    return DriftCheck.storing(context, verdicts);
  }
}
