package dev.orrery.engine.workflow.update;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.engine.workflow.health.Drift;
import dev.orrery.engine.workflow.health.Status;
import dev.orrery.engine.workflow.health.Verdict;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.DependencyOrder;
import dev.orrery.engine.workflow.lifecycle.Installation;
import dev.orrery.engine.workflow.lifecycle.Lifecycle;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.Sequence;
import dev.orrery.engine.workflow.lifecycle.Uninstallation;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The phases after the new plan's adoption, which bring the instances into line with it. */
final class Convergence {

  private final WorkflowContext context;
  private final Options options;
  private final Standing standing;
  private final Layout layout;
  private final Backlog backlog;
  private final Diagnosis diagnosis;

  Convergence(WorkflowContext context, Options options) {
    this.context = context;
    this.options = options;
    this.standing = Standing.of(context);
    this.layout = standing.layout();
    this.backlog = standing.backlog();
    this.diagnosis = new Diagnosis(context, options);
  }

  Next after(PhaseResult last) {
    Stage done = Stage.of(last);
    Optional<Next.Phase> next = Optional.empty();
    if (done.goesOnAfterFailure(options)) {
      // One failure is no reason to leave the instances above it untreated.
      Set<NodeInstance> heldBack = Set.copyOf(DependencyOrder.heldBack(layout, last));
      next =
          done.running(
              done == Stage.CHECK_DRIFT
                  ? checkingDrift(heldBack::contains)
                  : treating(done, heldBack::contains));
    }
    for (Stage stage : Stage.values()) {
      if (stage.compareTo(done) > 0 && next.isEmpty()) {
        next = stage.running(scheduleOf(stage));
      }
    }
    return next.isPresent() ? next.get() : end();
  }

  private Next end() {
    List<OperationFailure> failures = diagnosis.unmended();
    if (failures.isEmpty()) {
      return Next.success();
    }
    OperationFailure first = failures.get(0);
    return new Next.End(
        Optional.of(
            "%s failed: %s; nothing was reinstalled for that, and the rest of the update is done"
                .formatted(first.operation(), first.message())),
        failures);
  }

  private Schedule scheduleOf(Stage stage) {
    return switch (stage) {
      case UNLINK, UNINSTALL, ADOPT -> throw new IllegalArgumentException(stage + " is over");
      case CHECK_DRIFT -> checkingDrift(any -> true);
      case CHECK_STATUS ->
          DependencyOrder.none(
              options.has(UpdateOption.SKIP_HEAL) ? List.of() : diagnosis.updatable(),
              Status.check(layout, Step.OnFailure.IGNORE));
      case HEAL, UPDATE -> treating(stage, any -> true);
      case MARK_FOR_REINSTALL -> markingForReinstall();
      case UNINSTALL_MARKED ->
          backlog.growingWith(
              Uninstallation.of(
                  standing.instances(),
                  owed(Backlog.Work.REINSTALL),
                  options.onUninstallFailure()));
      case MARK_LINKS -> markingLinks();
      case INSTALL ->
          backlog.settledByInstall(
              Installation.of(standing.instances(), owed(Backlog.Work.INSTALL)));
      case ESTABLISH -> establishing();
      case CLEAR_DRIFT ->
          Drift.storing(
              context,
              diagnosis.mendedDrift().stream()
                  .map(check -> new Verdict(check, true, Value.none()))
                  .toList());
      case FINISH ->
          DependencyOrder.none(
              layout.topology().instances(),
              each -> diagnosis.failedToUpdateChild(each) ? List.of() : backlog.settling(each));
    };
  }

  private Schedule checkingDrift(Predicate<NodeInstance> among) {
    List<NodeInstance> checked =
        options.has(UpdateOption.SKIP_DRIFT_CHECK)
            ? List.of()
            : diagnosis.staying().stream()
                .filter(among)
                .map(this::withEstablishedLinksOnly)
                .toList();
    // What has changed is updated anyway, and its check may well fail on values that are not real
    // yet.
    return DependencyOrder.expectingFailures(
        Drift.checking(
            layout,
            checked,
            true,
            each ->
                backlog.owes(each, Backlog.Work.UPDATE)
                    ? Step.OnFailure.IGNORE
                    : Step.OnFailure.RETRY));
  }

  private NodeInstance withEstablishedLinksOnly(NodeInstance source) {
    return new NodeInstance(
        source.id(),
        source.nodeId(),
        source.index(),
        source.hostId(),
        source.links().stream()
            .filter(link -> standing.isStarted(link.targetId()) && !backlog.isLoose(source, link))
            .toList(),
        source.scalingGroups());
  }

  private Schedule treating(Stage stage, Predicate<NodeInstance> among) {
    List<NodeInstance> patients = diagnosis.updatable().stream().filter(among).toList();
    Schedule schedule =
        stage == Stage.UPDATE
            ? DependencyOrder.targetsFirst(layout, patients, diagnosis::updateOf)
            : DependencyOrder.targetsFirst(
                layout,
                patients.stream().filter(diagnosis::isUnhealthy).toList(),
                each -> Lifecycle.heal(layout.nodeOf(each)).steps());
    return options.has(UpdateOption.SKIP_REINSTALL)
        ? schedule
        : DependencyOrder.expectingFailures(schedule);
  }

  private Schedule markingForReinstall() {
    Schedule.Builder schedule = Schedule.builder();
    diagnosis
        .toReinstall()
        .forEach(
            (id, why) -> {
              List<Step> steps = new ArrayList<>();
              earlierFilesOf(layout.instance(id))
                  .map(origin -> CurrentInstances.noteMadeUnder(origin, true))
                  .ifPresent(steps::add);
              steps.add(Backlog.owed(Backlog.Work.REINSTALL));
              steps.add(new Step.Announce("To be reinstalled: " + why));
              schedule.add(id, steps);
            });
    return schedule.build();
  }

  /** An instance that has not changed was still made by the scripts from before this update. */
  private Optional<PlanRevision> earlierFilesOf(NodeInstance instance) {
    CurrentInstances instances = standing.instances();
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
        LinkFilter.into(owed(Backlog.Work.INSTALL))
            .and((source, link) -> standing.states().of(source.id()).isLive());
    return DependencyOrder.none(
        layout.topology().instances(),
        source ->
            backlog.owing(
                source,
                backlog.workOf(source),
                source.links().stream()
                    .filter(
                        link ->
                            backlog.isLoose(source, link)
                                || (coming.test(source, link) && hasEstablish(source, link)))
                    .toList()));
  }

  private boolean hasEstablish(NodeInstance source, Link link) {
    return !new Sequence(layout.nodeOf(source), Step.OnFailure.RETRY)
        .relate("establish", List.of(link))
        .steps()
        .isEmpty();
  }

  private Schedule establishing() {
    LinkFilter loose =
        (source, link) ->
            backlog.isLoose(source, link)
                && standing.isStarted(source.id())
                && standing.isStarted(link.targetId());
    return backlog.settledByInstall(Installation.of(standing.instances(), List.of(), loose));
  }

  private List<NodeInstance> owed(Backlog.Work work) {
    return layout.topology().instances().stream().filter(each -> backlog.owes(each, work)).toList();
  }
}
