package dev.orrery.engine.workflow.update;

import dev.orrery.api.Refusal;
import dev.orrery.api.update.InstanceChange;
import dev.orrery.api.update.PlanChange;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Moves a deployment to another blueprint or other inputs. What goes is taken down first, so the
 * topology never drops an instance that exists; what is left to do then stands in the {@link
 * PendingInstanceWork}.
 */
public final class Update extends BuiltInWorkflow {

  public static final String NAME = "update";
  private static final String FROM = "from";

  /** The refusals that going back can answer, unlike those of the storage. */
  private static final Set<Refusal.Reason> OF_THE_PLAN =
      Set.of(
          Refusal.Reason.NOT_FOUND,
          Refusal.Reason.INVALID,
          Refusal.Reason.UNSUPPORTED,
          Refusal.Reason.CONFLICT);

  public Update() {
    super(NAME, UpdateParameters.declared());
  }

  @Override
  public void check(WorkflowContext context) {
    UpdateParameters options = UpdateParameters.of(context);
    PlanTransition transition = sketch(context, options);
    new ChildInputCheck(context, targetOf(context, options)).check(transition);
    context.requireRunnable(transition.after(), transition.foreseen());
  }

  @Override
  public Next next(WorkflowContext context) {
    UpdateParameters options = UpdateParameters.of(context);
    List<PhaseResult> earlier = context.earlier();
    if (WorkflowParameters.of(context).isOn(UpdateParameters.PREVIEW)) {
      return earlier.isEmpty() ? preview(context, options) : Next.success();
    }
    if (earlier.isEmpty()) {
      return leaveOldPlan(context, options, Optional.empty());
    }
    PhaseResult last = earlier.get(earlier.size() - 1);
    if (Direction.of(last) == Direction.BACK) {
      return new UpdateRollback(context, options).after(last);
    }
    if (!options.has(UpdateOption.ROLLBACK_ON_FAILURE)) {
      return after(context, options, last);
    }
    Next next;
    try {
      next = runnable(context, after(context, options, last));
    } catch (Refusal refusal) {
      if (!OF_THE_PLAN.contains(refusal.reason())) {
        throw refusal;
      }
      next = new Next.End(Optional.of(String.valueOf(refusal.getMessage())), List.of());
    }
    return next instanceof Next.End end && end.error().isPresent()
        ? new UpdateRollback(context, options).begin(end)
        : next;
  }

  /** The engine checks this too, but then ends the execution without asking again. */
  static Next runnable(WorkflowContext context, Next next) {
    if (next instanceof Next.Phase phase) {
      context.requireRunnable(
          phase.topology().map(Layout::new).orElseGet(context::layout), phase.schedule());
    }
    return next;
  }

  private static Next after(WorkflowContext context, UpdateParameters options, PhaseResult last) {
    UpdatePhase phase = UpdatePhase.of(last);
    if (!last.succeeded() && !phase.goesOnAfterFailure(options)) {
      return Next.endingAs(last);
    }
    return phase.compareTo(UpdatePhase.ADOPT) < 0
        ? leaveOldPlan(context, options, Optional.of(phase))
        : new PostAdoptionPhases(context, options, Direction.FORWARD).after(last);
  }

  @Override
  public Optional<String> obstacleToResuming(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    if (earlier.isEmpty() || WorkflowParameters.of(context).isOn(UpdateParameters.PREVIEW)) {
      return Optional.empty();
    }
    PhaseResult last = earlier.get(earlier.size() - 1);
    boolean over =
        last.unfinished().isEmpty()
            && UpdatePhase.of(last).compareTo(UpdatePhase.ADOPT) >= 0
            && hasOnlyFailureLeft(context);
    return over
        ? Optional.of(
            Direction.of(last) == Direction.BACK
                ? "it has been rolled back; update again"
                : "it has done all else; update again to repeat what failed")
        : Optional.empty();
  }

  private boolean hasOnlyFailureLeft(WorkflowContext context) {
    try {
      return next(context) instanceof Next.End end && end.error().isPresent();
    } catch (Refusal ofAPhaseToCome) {
      return false;
    }
  }

  private static PlanTransition sketch(WorkflowContext context, UpdateParameters options) {
    return PlanTransition.sketch(
        DeploymentBeforeUpdate.of(context), context.planOf(targetOf(context, options)), options);
  }

  /** An upload under the same id must not change an update that has begun. */
  private static BlueprintVersion targetOf(WorkflowContext context, UpdateParameters options) {
    if (options.toRevision().isPresent()) {
      return BuiltInWorkflowContext.of(context).revision(options.toRevision().get()).blueprint();
    }
    return context.earlier().isEmpty()
        ? options.blueprintId().map(context::uploaded).orElseGet(context::blueprint)
        : BlueprintVersion.fromValue(context.earlier().get(0).memo());
  }

  private static Next leaveOldPlan(
      WorkflowContext context, UpdateParameters options, Optional<UpdatePhase> done) {
    BlueprintVersion target = targetOf(context, options);
    DeploymentBeforeUpdate current = DeploymentBeforeUpdate.of(context);
    Plan plan = context.planOf(target);
    Optional<Next.Phase> takingDown =
        done.equals(Optional.of(UpdatePhase.UNINSTALL))
            ? Optional.empty()
            : PlanTransition.sketch(current, plan, options).phaseAfter(done);
    Value memo = ((Value.Dict) target.toValue()).with(FROM, current.revision().toValue());
    Supplier<PlanTransition> whole =
        () -> PlanTransition.to(current, plan, options, context::newInstanceId);
    return takingDown
        .orElseGet(() -> adoption(BuiltInWorkflowContext.of(context), whole.get(), target))
        .remembering(memo);
  }

  /** The revision that an update which has begun moves away from. */
  static Optional<PlanRevision> originOf(WorkflowContext context) {
    return ((Value.Dict) context.earlier().get(0).memo()).get(FROM).map(PlanRevision::fromValue);
  }

  static Next.Phase adoption(
      BuiltInWorkflowContext context, PlanTransition transition, BlueprintVersion target) {
    Schedule notes =
        transition.noting(
            (earlier, path) -> !context.fileOf(earlier, path).equals(context.fileOf(target, path)));
    return Next.phase(UpdatePhase.ADOPT.label(), notes)
        .adopting(target, transition.after().topology());
  }

  /** Only an instance can announce, so the first speaks for all. */
  private static Next preview(WorkflowContext context, UpdateParameters options) {
    Layout layout = context.layout();
    PlanTransition sketch = sketch(context, options);
    List<Step> lines = new ArrayList<>();
    Consumer<String> announce = line -> lines.add(new Step.Announce("Preview: " + line));
    for (PlanChange step : sketch.steps()) {
      announce.accept(step.kind().label() + " " + String.join(".", step.path()));
    }
    for (InstanceChange it : new PreviewBuilder(sketch).instances()) {
      announce.accept("%s %s (%s)".formatted(it.treatment().label(), it.instance(), it.reason()));
    }
    return Next.phase(
        UpdateParameters.PREVIEW,
        InstanceOrder.none(layout.instances().stream().limit(1).toList(), first -> lines));
  }
}
