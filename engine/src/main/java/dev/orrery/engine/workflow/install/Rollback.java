package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.Filters;
import dev.orrery.engine.workflow.Given;
import dev.orrery.engine.workflow.Staged;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.Teardown;
import dev.orrery.engine.workflow.lifecycle.Uninstallation;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Takes each instance that an install left in mid-operation back to a state that is true of it. */
public final class Rollback extends Staged {
  private static final String FULL = "full_rollback";

  public Rollback() {
    super("rollback");
    takes(FULL, Given.flag(false));
    takes(Given.IGNORE_FAILURE, Given.flag(false));
  }

  @Override
  protected List<Supplier<Next>> stages(WorkflowContext context) {
    Supplier<Next> rollBack = () -> Next.phase(name(), schedule(context));
    List<NodeInstance> all = context.layout().topology().instances();
    return Given.to(context).isOn(FULL)
        ? List.of(rollBack, () -> Uninstall.phase(context, all, Given.to(context).failurePolicy()))
        : List.of(rollBack);
  }

  private static Schedule schedule(WorkflowContext context) {

    List<NodeInstance> unresolved =
        Filters.select(context).stream()
            .filter(each -> Teardown.isUnresolved(context.stateOf(each.id())))
            .toList();
    return Uninstallation.sourcesFirst(
        CurrentInstances.of(context),
        unresolved,
        Given.to(context).failurePolicy(),
        Teardown::rollback,
        LinkFilter.into(unresolved));
  }
}
