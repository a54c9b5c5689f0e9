package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.engine.workflow.FixedPhaseWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Uninstalls instances, and installs them when every uninstall has ended. Ids do not change. */
public final class Reinstall extends FixedPhaseWorkflow {
  public Reinstall() {
    super("reinstall");
    takes(WorkflowParameters.IGNORE_FAILURE, WorkflowParameters.flag(false));
  }

  @Override
  protected List<Supplier<Next>> phases(WorkflowContext context) {
    List<NodeInstance> chosen = InstanceFilters.select(context);
    return List.of(() -> uninstall(context, chosen), () -> Install.phase(context, chosen));
  }

  private static Next uninstall(WorkflowContext context, List<NodeInstance> chosen) {
    FailurePolicy policy = WorkflowParameters.of(context).failurePolicy();
    Schedule schedule = UninstallSchedule.of(CurrentInstances.of(context), chosen, policy);
    return Next.phase(
        Uninstall.NAME, PendingInstanceWork.of(context).owingInstall(schedule, any -> true));
  }
}
