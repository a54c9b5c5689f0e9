package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.Filters;
import dev.orrery.engine.workflow.Given;
import dev.orrery.engine.workflow.Staged;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.FailurePolicy;
import dev.orrery.engine.workflow.lifecycle.Uninstallation;
import dev.orrery.engine.workflow.update.Backlog;
import dev.orrery.spi.workflow.Errand;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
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

  public static boolean isRecursive(Value.Dict parameters) {
    return parameters.get(RECURSIVE).filter(Value::truthy).isPresent();
  }

  @Override
  protected List<Supplier<Next>> stages(WorkflowContext context) {
    Supplier<Next> own = () -> ownPhase(context);
    return isRecursive(context.parameters())
        ? List.of(() -> descendants(context), own)
        : List.of(own);
  }

  private static Next.Phase ownPhase(WorkflowContext context) {
    return phase(context, Filters.select(context), Given.to(context).failurePolicy());
  }

  /**
   * They are forced, as those who use them were judged with the request, and may use each other.
   */
  private static Next descendants(WorkflowContext context) {
    context.requireRunnable(context.layout(), ownPhase(context).schedule());
    Value.Dict parameters =
        Value.Dict.EMPTY.with(
            Given.IGNORE_FAILURE, Value.of(Given.to(context).isOn(Given.IGNORE_FAILURE)));
    return Next.phase("descendants", Schedule.builder().build())
        .running(
            context.descendants().stream()
                .map(id -> new Errand(id, NAME, parameters, true))
                .toList());
  }

  /** The phase that uninstalls these instances for good. */
  public static Next.Phase phase(
      WorkflowContext context, List<NodeInstance> chosen, FailurePolicy policy) {
    return Next.phase(
        NAME,
        Backlog.of(context)
            .settledByUninstall(
                Uninstallation.of(CurrentInstances.of(context), chosen, policy), chosen));
  }
}
