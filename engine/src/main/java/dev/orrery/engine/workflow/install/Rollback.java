package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.FixedPhaseWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.engine.workflow.lifecycle.UninstallSteps;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Takes each instance that an install left in mid-operation back to a state that is true of it. */
public final class Rollback extends FixedPhaseWorkflow {
  private static final String FULL = "full_rollback";

  public Rollback() {
    super("rollback");
    takes(FULL, WorkflowParameters.flag(false));
    takes(WorkflowParameters.IGNORE_FAILURE, WorkflowParameters.flag(false));
  }

  @Override
  protected List<Supplier<Next>> phases(WorkflowContext context) {
    Supplier<Next> rollBack = () -> Next.phase(name(), schedule(context));
    WorkflowParameters given = WorkflowParameters.of(context);
    Supplier<Next> uninstall =
        () -> Uninstall.phase(context, context.layout().instances(), given.failurePolicy());
    return given.isOn(FULL) ? List.of(rollBack, uninstall) : List.of(rollBack);
  }

  private static Schedule schedule(WorkflowContext context) {

    List<NodeInstance> unresolved =
        InstanceFilters.select(context).stream()
            .filter(each -> UninstallSteps.isUnresolved(context.stateOf(each.id())))
            .toList();
    return UninstallSchedule.sourcesFirst(
        CurrentInstances.of(context),
        unresolved,
        WorkflowParameters.of(context).failurePolicy(),
        UninstallSteps::rollback,
        LinkFilter.into(unresolved));
  }
}
