package dev.orrery.engine.workflow.install;

import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.engine.workflow.FixedPhaseWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.Batches;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.RollingSchedule;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Uninstalls instances, and installs them when every uninstall has ended. Ids do not change. */
public final class Reinstall extends FixedPhaseWorkflow {
  public Reinstall() {
    super("reinstall");
    takes(WorkflowParameters.IGNORE_FAILURE, WorkflowParameters.flag(false));
    takes(MaxUnavailable.PARAMETER, WorkflowParameters.limit());
  }

  @Override
  protected List<Supplier<Next>> phases(WorkflowContext context) {
    List<NodeInstance> chosen = InstanceFilters.select(context);
    Optional<MaxUnavailable> limit = WorkflowParameters.of(context).maxUnavailable();
    return limit.isPresent()
        ? List.of(() -> rolling(context, chosen, limit.get()))
        : List.of(() -> uninstall(context, chosen), () -> Install.phase(context, chosen));
  }

  private static Next rolling(
      WorkflowContext context, List<NodeInstance> chosen, MaxUnavailable limit) {
    Batches batches = Batches.withContents(CurrentInstances.of(context), chosen, limit);
    FailurePolicy policy = WorkflowParameters.of(context).failurePolicy();
    return Next.phase("roll", RollingSchedule.reinstalling(batches, any -> true, policy, true));
  }

  private static Next uninstall(WorkflowContext context, List<NodeInstance> chosen) {
    FailurePolicy policy = WorkflowParameters.of(context).failurePolicy();
    Schedule schedule = UninstallSchedule.of(CurrentInstances.of(context), chosen, policy);
    return Next.phase(
        Uninstall.NAME, PendingInstanceWork.of(context).owingInstall(schedule, any -> true));
  }
}
