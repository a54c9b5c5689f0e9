package dev.orrery.engine.workflow.health;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Function;

/** Asks each instance, once, whether it is well. */
public final class CheckStatus extends CheckWorkflow {
  public CheckStatus() {
    super("check_status", false);
  }

  @Override
  Schedule checking(Layout layout, List<NodeInstance> chosen, boolean inOrder) {
    Function<NodeInstance, List<Step>> check = StatusCheck.check(layout, Step.OnFailure.STOP);
    return inOrder
        ? InstanceOrder.targetsFirst(layout, chosen, check)
        : InstanceOrder.none(chosen, check);
  }

  @Override
  Schedule storing(WorkflowContext context, List<CheckResult> verdicts) {
    return StatusCheck.storing(context, verdicts);
  }
}
