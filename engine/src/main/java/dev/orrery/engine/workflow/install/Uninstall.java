package dev.orrery.engine.workflow.install;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.Filters;
import dev.orrery.engine.workflow.Given;
import dev.orrery.engine.workflow.Staged;
import dev.orrery.engine.workflow.lifecycle.Uninstallation;
import dev.orrery.engine.workflow.update.Backlog;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Brings instances to {@code deleted}, each from where it is. */
public final class Uninstall extends Staged {
  public static final String NAME = "uninstall";
  private static final String RECURSIVE = "recursive";

  public Uninstall() {
    super(NAME);
    takes(Given.IGNORE_FAILURE, Given.flag(false));
    takes(RECURSIVE, Given.flag(false));
  }

  @Override
  public void check(WorkflowContext context) {
    super.check(context);
    if (Given.to(context).isOn(RECURSIVE)) {
      throw new Refusal(
          Refusal.Reason.UNSUPPORTED,
          "recursive is not supported: uninstall each child deployment by itself");
    }
  }

  @Override
  protected List<Supplier<Next>> stages(WorkflowContext context) {
    return List.of(() -> phase(context, Filters.select(context), Given.to(context).onFailure()));
  }

  /** The phase that uninstalls these instances. */
  public static Next.Phase phase(
      WorkflowContext context, List<NodeInstance> chosen, Step.OnFailure onFailure) {
    return Next.phase(
        NAME,
        Backlog.of(context)
            .settledByUninstall(
                Uninstallation.of(context.layout(), context::stateOf, chosen, onFailure)));
  }
}
