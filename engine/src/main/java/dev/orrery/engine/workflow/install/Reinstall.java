package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.Filters;
import dev.orrery.engine.workflow.Given;
import dev.orrery.engine.workflow.Staged;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.Uninstallation;
import dev.orrery.engine.workflow.update.Backlog;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Uninstalls instances, and installs them when every uninstall has ended. Ids do not change. */
public final class Reinstall extends Staged {
  public Reinstall() {
    super("reinstall");
    takes(Given.IGNORE_FAILURE, Given.flag(false));
  }

  @Override
  protected List<Supplier<Next>> stages(WorkflowContext context) {
    List<NodeInstance> chosen = Filters.select(context);
    return List.of(
        () ->
            Next.phase(
                Uninstall.NAME,
                Backlog.of(context)
                    .owingInstall(
                        Uninstallation.of(
                            CurrentInstances.of(context),
                            chosen,
                            Given.to(context).failurePolicy()),
                        any -> true)),
        () -> Install.phase(context, chosen));
  }
}
