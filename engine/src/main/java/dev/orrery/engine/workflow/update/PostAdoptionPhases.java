package dev.orrery.engine.workflow.update;

import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.health.CheckResult;
import dev.orrery.engine.workflow.health.DriftCheck;
import dev.orrery.engine.workflow.health.StatusCheck;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.InstallSchedule;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Work;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The phases after the new plan's adoption, which bring the instances into line with it. */
final class PostAdoptionPhases {

  private final WorkflowContext context;
  private final UpdateParameters options;
  private final DeploymentBeforeUpdate current;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final UpdateCheckResults checkResults;

  PostAdoptionPhases(WorkflowContext context, UpdateParameters options) {
    this.context = context;
    this.options = options;
    this.current = DeploymentBeforeUpdate.of(context);
    this.layout = current.layout();
    this.pendingWork = current.pendingWork();
    this.checkResults = new UpdateCheckResults(context, options);
  }

  Next after(PhaseResult last) {
    UpdatePhase done = UpdatePhase.of(last);
    Optional<Next.Phase> next = Optional.empty();
    if (done.goesOnAfterFailure(options)) {
      // One failure is no reason to leave the instances above it untreated.
      Set<NodeInstance> heldBack = Set.copyOf(InstanceOrder.heldBack(layout, last));
      next =
          done.running(
              done == UpdatePhase.CHECK_DRIFT
                  ? checkingDrift(heldBack::contains)
                  : treating(done, heldBack::contains));
    }
    for (UpdatePhase phase : UpdatePhase.values()) {
      if (phase.compareTo(done) > 0 && next.isEmpty()) {
        next = phase.running(scheduleOf(phase));
      }
    }
    return next.isPresent() ? next.get() : end();
  }

  private Next end() {
    return BuiltInWorkflow.endAfter(
        checkResults.unresolvedFailures(),
        "nothing was reinstalled for that, and the rest of the update is done");
  }

  private Schedule scheduleOf(UpdatePhase phase) {
    return switch (phase) {
      case UNLINK, UNINSTALL, ADOPT -> throw new IllegalArgumentException(phase + " is over");
      case CHECK_DRIFT -> checkingDrift(any -> true);
      case CHECK_STATUS ->
          InstanceOrder.none(
              options.has(UpdateOption.SKIP_HEAL) ? List.of() : checkResults.updatable(),
              StatusCheck.check(layout, Step.OnFailure.IGNORE));
      case HEAL, UPDATE -> treating(phase, any -> true);
      case MARK_FOR_REINSTALL -> markingForReinstall();
      case UNINSTALL_MARKED ->
          pendingWork.growingWith(
              UninstallSchedule.of(
                  current.instances(), owed(Work.REINSTALL), options.onUninstallFailure()));
      case MARK_LINKS -> markingLinks();
      case INSTALL ->
          pendingWork.settledByInstall(InstallSchedule.of(current.instances(), owed(Work.INSTALL)));
      case ESTABLISH -> establishing();
      case CLEAR_DRIFT ->
          DriftCheck.storing(
              context,
              checkResults.correctedDrift().stream()
                  .map(check -> new CheckResult(check, true, Value.none()))
                  .toList());
      case FINISH ->
          InstanceOrder.none(
              layout.instances(),
              each ->
                  checkResults.failedToUpdateChild(each) ? List.of() : pendingWork.settling(each));
    };
  }

  private Schedule checkingDrift(Predicate<NodeInstance> among) {
    List<NodeInstance> checked =
        options.has(UpdateOption.SKIP_DRIFT_CHECK)
            ? List.of()
            : checkResults.staying().stream()
                .filter(among)
                .map(this::withEstablishedLinksOnly)
                .toList();
    // What has changed is updated anyway, and its check may well fail on values that are not real
    // yet.
    Function<NodeInstance, Step.OnFailure> onFailure =
        each -> pendingWork.owes(each, Work.UPDATE) ? Step.OnFailure.IGNORE : Step.OnFailure.RETRY;
    return InstanceOrder.expectingFailures(DriftCheck.checking(layout, checked, true, onFailure));
  }

  private NodeInstance withEstablishedLinksOnly(NodeInstance source) {
    return new NodeInstance(
        source.id(),
        source.nodeId(),
        source.index(),
        source.hostId(),
        source.links().stream()
            .filter(
                link -> current.isStarted(link.targetId()) && !pendingWork.isLoose(source, link))
            .toList(),
        source.scalingGroups());
  }

  private Schedule treating(UpdatePhase phase, Predicate<NodeInstance> among) {
    List<NodeInstance> targets = checkResults.updatable().stream().filter(among).toList();
    Schedule schedule =
        phase == UpdatePhase.UPDATE
            ? InstanceOrder.targetsFirst(layout, targets, checkResults::updateOf)
            : InstanceOrder.targetsFirst(
                layout,
                targets.stream().filter(checkResults::isUnhealthy).toList(),
                each -> InstallSteps.heal(layout.nodeOf(each)).steps());
    return options.has(UpdateOption.SKIP_REINSTALL)
        ? schedule
        : InstanceOrder.expectingFailures(schedule);
  }

  private Schedule markingForReinstall() {
    Schedule.Builder schedule = Schedule.builder();
    for (var found : checkResults.toReinstall().entrySet()) {
      List<Step> steps = new ArrayList<>();
      earlierFilesOf(layout.instance(found.getKey()))
          .ifPresent(origin -> steps.add(CurrentInstances.noteMadeUnder(origin, true)));
      steps.add(PendingInstanceWork.owed(Work.REINSTALL));
      steps.add(new Step.Announce("To be reinstalled: " + found.getValue()));
      schedule.add(found.getKey(), steps);
    }
    return schedule.build();
  }

  /** An instance that has not changed was still made by the scripts from before this update. */
  private Optional<PlanRevision> earlierFilesOf(NodeInstance instance) {
    CurrentInstances instances = current.instances();
    return Update.originOf(context)
        .filter(origin -> !origin.blueprint().files().equals(context.blueprint().files()))
        .filter(any -> instances.madeUnder(instance.id()).isEmpty())
        .filter(
            origin -> {
              Layout then = instances.earlierLayouts().apply(origin);
              return then.find(instance.id())
                  .map(then::nodeOf)
                  .equals(Optional.of(layout.nodeOf(instance)));
            });
  }

  /**
   * A link that had no unlink to run is not noted yet, and its establish may be the one to fail.
   */
  private Schedule markingLinks() {
    LinkFilter coming =
        LinkFilter.into(owed(Work.INSTALL))
            .and((source, link) -> current.states().of(source.id()).isLive());
    return InstanceOrder.none(
        layout.instances(),
        source -> {
          Predicate<Link> owed =
              link ->
                  pendingWork.isLoose(source, link)
                      || (coming.test(source, link) && hasEstablish(source, link));
          return pendingWork.owing(
              source, pendingWork.workOf(source), source.links().stream().filter(owed).toList());
        });
  }

  private boolean hasEstablish(NodeInstance source, Link link) {
    return !InstallSteps.establish(layout.nodeOf(source), List.of(link)).isEmpty();
  }

  private Schedule establishing() {
    LinkFilter loose =
        (source, link) ->
            pendingWork.isLoose(source, link)
                && current.isStarted(source.id())
                && current.isStarted(link.targetId());
    return pendingWork.settledByInstall(InstallSchedule.of(current.instances(), List.of(), loose));
  }

  private List<NodeInstance> owed(Work work) {
    return layout.instances().stream().filter(each -> pendingWork.owes(each, work)).toList();
  }
}
