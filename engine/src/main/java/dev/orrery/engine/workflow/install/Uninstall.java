package dev.orrery.engine.workflow.install;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.engine.workflow.FixedPhaseWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.Errand;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** Brings instances to {@code deleted}, each from where it is. */
public final class Uninstall extends FixedPhaseWorkflow {
  public static final String NAME = "uninstall";
  private static final String RECURSIVE = "recursive";

  public Uninstall() {
    super(NAME);
    takes(WorkflowParameters.IGNORE_FAILURE, WorkflowParameters.flag(false));
    takes(RECURSIVE, WorkflowParameters.flag(false));
  }

  public static boolean isRecursive(Value.Dict parameters) {
    return parameters.get(RECURSIVE).filter(Value::truthy).isPresent();
  }

  @Override
  protected List<Supplier<Next>> phases(WorkflowContext context) {
    Supplier<Next> own = () -> ownPhase(context);
    return isRecursive(context.parameters())
        ? List.of(() -> descendants(context), own)
        : List.of(own);
  }

  private static Next.Phase ownPhase(WorkflowContext context) {
    return phase(
        context, InstanceFilters.select(context), WorkflowParameters.of(context).failurePolicy());
  }

  /**
   * They are forced, as those who use them were judged with the request, and may use each other.
   */
  private static Next descendants(WorkflowContext context) {
    context.requireRunnable(context.layout(), ownPhase(context).schedule());
    boolean ignore = WorkflowParameters.of(context).isOn(WorkflowParameters.IGNORE_FAILURE);
    Value.Dict given = Value.Dict.EMPTY.with(WorkflowParameters.IGNORE_FAILURE, Value.of(ignore));
    return Next.phase("descendants", Schedule.builder().build())
        .running(
            context.descendants().stream().map(id -> new Errand(id, NAME, given, true)).toList());
  }

  /** The phase that uninstalls these instances for good. */
  public static Next.Phase phase(
      WorkflowContext context, List<NodeInstance> chosen, FailurePolicy policy) {
    Schedule schedule = UninstallSchedule.of(CurrentInstances.of(context), chosen, policy);
    return Next.phase(NAME, PendingInstanceWork.of(context).settledByUninstall(schedule, chosen));
  }
}
