package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.FixedPhaseWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.lifecycle.InstallSchedule;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Brings instances to {@code started}, each from where it is. */
public final class Install extends FixedPhaseWorkflow {
  public static final String NAME = "install";

  public Install() {
    super(NAME);
  }

  @Override
  protected List<Supplier<Next>> phases(WorkflowContext context) {
    return List.of(() -> phase(context, InstanceFilters.select(context)), () -> end(context));
  }

  /** What an unfinished update has yet to reach is started, but not as the inputs say. */
  private static Next end(WorkflowContext context) {
    return PendingInstanceWork.of(context)
        .unfinishedUpdateOf(InstanceFilters.select(context))
        .map(Next::failure)
        .orElseGet(Next::success);
  }

  /** The phase that installs these instances. */
  public static Next.Phase phase(WorkflowContext context, List<NodeInstance> chosen) {
    Schedule schedule = InstallSchedule.replacingLeftovers(context, chosen);
    return Next.phase(NAME, PendingInstanceWork.of(context).settledByInstall(schedule));
  }
}
