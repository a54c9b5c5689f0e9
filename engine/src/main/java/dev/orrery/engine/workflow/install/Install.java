package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.Filters;
import dev.orrery.engine.workflow.Staged;
import dev.orrery.engine.workflow.lifecycle.Installation;
import dev.orrery.engine.workflow.update.Backlog;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Brings instances to {@code started}, each from where it is. */
public final class Install extends Staged {
  public static final String NAME = "install";

  public Install() {
    super(NAME);
  }

  @Override
  protected List<Supplier<Next>> stages(WorkflowContext context) {
    return List.of(() -> phase(context, Filters.select(context)), () -> end(context));
  }

  /** What an unfinished update has yet to reach is started, but not as the inputs say. */
  private static Next end(WorkflowContext context) {
    return Backlog.of(context)
        .unfinishedUpdateOf(Filters.select(context))
        .map(Next::failure)
        .orElseGet(Next::success);
  }

  /** The phase that installs these instances. */
  public static Next.Phase phase(WorkflowContext context, List<NodeInstance> chosen) {
    return Next.phase(
        NAME,
        Backlog.of(context).settledByInstall(Installation.replacingLeftovers(context, chosen)));
  }
}
