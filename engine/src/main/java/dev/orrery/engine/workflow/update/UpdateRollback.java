package dev.orrery.engine.workflow.update;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.UpdateTerms;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Takes a failed update back to the plan, inputs and files with which its execution began. That is
 * an update too, which leaves alone what the failed one never reached.
 */
final class UpdateRollback {
  private final BuiltInWorkflowContext context;
  private final UpdateParameters options;
  private final PlanRevision origin;

  UpdateRollback(WorkflowContext context, UpdateParameters forward) {
    this.context = BuiltInWorkflowContext.of(context);
    this.origin = Update.originOf(context).orElseThrow();
    this.options = forward.goingBack(reinstalledOnRequest(context, forward));
  }

  /** The plan does not tell of these, but the new scripts have made them. */
  private static List<String> reinstalledOnRequest(
      WorkflowContext context, UpdateParameters forward) {
    boolean adopted =
        Direction.FORWARD.phasesOf(context).stream()
            .anyMatch(phase -> UpdatePhase.of(phase) == UpdatePhase.ADOPT);
    PendingInstanceWork pendingWork = PendingInstanceWork.of(context);
    return forward.reinstallList().stream()
        .flatMap(id -> context.layout().find(id).stream())
        .filter(each -> adopted && !pendingWork.isUntouched(each))
        .map(NodeInstance::id)
        .toList();
  }

  Next begin(Next.End failure) {
    String cause = failure.error().orElseThrow();
    return explainingRefusal(
        cause,
        () ->
            Direction.BACK
                .named(announcing(leaving(Optional.empty())))
                .remembering(Value.of(cause)));
  }

  /** If the way back is refused, the error still tells why the update took it. */
  private Next explainingRefusal(String cause, Supplier<Next> planning) {
    try {
      return Update.runnable(context, planning.get());
    } catch (Refusal refusal) {
      throw Refusal.of(
          refusal.reason(),
          refusal.code(),
          UpdateTerms.errorAfterRollback(cause, Optional.of(String.valueOf(refusal.getMessage()))));
    }
  }

  private String cause() {
    return Direction.BACK.phasesOf(context).get(0).memo().display();
  }

  /** Only an instance can announce, so the first speaks for all. */
  private static Next.Phase announcing(Next.Phase phase) {
    List<Segment> segments = new ArrayList<>(phase.schedule().segments());
    List<Step> news = List.of(new Step.Announce("The update has failed, and is being rolled back"));
    segments.stream()
        .flatMap(each -> each.instanceId().stream())
        .findFirst()
        .ifPresent(id -> segments.add(new Segment(Optional.of(id), news, List.of(), List.of())));
    return new Next.Phase(
        phase.name(),
        new Schedule(segments),
        phase.topology(),
        phase.blueprint(),
        phase.errands(),
        phase.memo());
  }

  Next after(PhaseResult last) {
    return explainingRefusal(cause(), () -> following(last));
  }

  private Next following(PhaseResult last) {
    UpdatePhase done = UpdatePhase.of(last);
    Next next;
    if (!last.succeeded() && !done.goesOnAfterFailure(options)) {
      next = Next.endingAs(last);
    } else if (done.compareTo(UpdatePhase.ADOPT) < 0) {
      next = leaving(Optional.of(done));
    } else {
      next = new PostAdoptionPhases(context, options, Direction.BACK).after(last);
    }
    return next instanceof Next.Phase phase ? Direction.BACK.named(phase) : end((Next.End) next);
  }

  private Next.Phase leaving(Optional<UpdatePhase> done) {
    PlanTransition transition =
        PlanTransition.backTo(
            DeploymentBeforeUpdate.of(context).withoutChangedSecrets(),
            context.layoutOf(origin),
            options);
    return transition.phaseAfter(done).orElseGet(() -> readoption(transition));
  }

  /** An update that failed before its adoption has no plan to give up. */
  private Next.Phase readoption(PlanTransition transition) {
    Next.Phase phase = Update.adoption(context, transition, origin.blueprint());
    return context.revision().equals(origin) ? Next.phase(phase.name(), phase.schedule()) : phase;
  }

  private Next end(Next.End back) {
    List<PhaseResult> forward = Direction.FORWARD.phasesOf(context);
    List<OperationFailure> failures = new ArrayList<>(forward.get(forward.size() - 1).failures());
    failures.addAll(back.failures());
    return new Next.End(
        Optional.of(UpdateTerms.errorAfterRollback(cause(), back.error())), failures);
  }
}
