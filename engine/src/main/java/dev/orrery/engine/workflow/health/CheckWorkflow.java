package dev.orrery.engine.workflow.health;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** A workflow that runs checks, stores their results, and then fails if a check did. */
public final class CheckWorkflow extends BuiltInWorkflow {
  public static final String DRIFT = "check_drift";

  /** Gives one check to a segment, and the same schedule each time that it is asked. */
  private interface Checks {
    Schedule of(Layout layout, List<NodeInstance> chosen, boolean inOrder);
  }

  private final Checks checking;
  private final BiFunction<WorkflowContext, List<CheckResult>, Schedule> storing;

  private CheckWorkflow(
      String name,
      boolean inOrderByDefault,
      Checks checking,
      BiFunction<WorkflowContext, List<CheckResult>, Schedule> storing) {
    super(name, InstanceFilters.declared());
    takes(WorkflowParameters.IN_ORDER, WorkflowParameters.flag(inOrderByDefault));
    this.checking = checking;
    this.storing = storing;
  }

  /** Asks each instance, once, whether it is healthy. */
  public static Workflow ofStatus() {
    Checks checks =
        (layout, chosen, inOrder) ->
            InstanceOrder.of(
                layout, chosen, inOrder, StatusCheck.check(layout, Step.OnFailure.STOP));
    return new CheckWorkflow("check_status", false, checks, StatusCheck::storing);
  }

  /** Asks each instance, and both sides of its links, how the world differs from the blueprint. */
  public static Workflow ofDrift() {
    Checks checks =
        (layout, chosen, inOrder) ->
            DriftCheck.checking(layout, chosen, inOrder, any -> Step.OnFailure.RETRY);
    CheckWorkflow workflow =
        new CheckWorkflow(
            DRIFT,
            true,
            checks,
            (context, results) ->
                DriftCheck.storing(context, results, id -> DriftMend.afterCleanCheck(context, id)));
    workflow.takes(DriftMend.PARAMETER, WorkflowParameters.flag(false));
    return workflow;
  }

  @Override
  public void check(WorkflowContext context) {
    InstanceFilters.check(context);
  }

  @Override
  public Next next(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    boolean mayMend =
        name().equals(DRIFT) && WorkflowParameters.of(context).isOn(DriftMend.PARAMETER);
    if (earlier.size() > 2 || (earlier.size() == 2 && !(mayMend && earlier.get(0).succeeded()))) {
      return Next.endingAs(earlier.get(0));
    }
    Schedule checks =
        checking.of(
            context.layout(),
            InstanceFilters.select(context),
            WorkflowParameters.of(context).isOn(WorkflowParameters.IN_ORDER));
    if (earlier.isEmpty()) {
      return Next.phase(name(), checks);
    }
    PhaseResult checked = earlier.get(0);
    if (earlier.size() == 2) {
      return DriftMend.after(context, CheckResult.of(checks, checked));
    }
    Schedule store = storing.apply(context, CheckResult.of(checks, checked));
    // After a failure even an empty phase says that the checks are over, and cannot be resumed.
    return store.segments().isEmpty() && checked.succeeded()
        ? Next.endingAs(checked)
        : Next.phase("store", store);
  }

  @Override
  public Optional<String> obstacleToResuming(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    return earlier.size() > 1 && !earlier.get(0).succeeded()
        ? Optional.of("its checks are over; start %s again for new results".formatted(name()))
        : Optional.empty();
  }
}
