package dev.orrery.engine.workflow.update;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.health.CheckResult;
import dev.orrery.engine.workflow.health.DriftCheck;
import dev.orrery.engine.workflow.health.StatusCheck;
import dev.orrery.engine.workflow.lifecycle.Batches;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.InstallSchedule;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Work;
import dev.orrery.engine.workflow.lifecycle.RollingSchedule;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.SegmentResult;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The phases after the new plan's adoption, which bring the instances into line with it. */
final class PostAdoptionPhases {

  private final WorkflowContext context;
  private final UpdateParameters options;
  private final DeploymentBeforeUpdate current;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final UpdateCheckResults checkResults;

  private final Direction direction;
  private final InPlaceRollout inPlace;
  private final AttributeConsumers consumers;
  private final LinkInputs linkInputs;

  PostAdoptionPhases(WorkflowContext context, UpdateParameters options, Direction direction) {
    this.direction = direction;
    this.context = context;
    this.options = options;
    this.current = DeploymentBeforeUpdate.of(context);
    this.layout = current.layout();
    this.pendingWork = current.pendingWork();
    this.checkResults = new UpdateCheckResults(context, options, direction);
    this.inPlace = new InPlaceRollout(current, options, checkResults);
    this.consumers = new AttributeConsumers(current, layout);
    this.linkInputs = new LinkInputs(current, layout);
  }

  Next after(PhaseResult last) {
    UpdatePhase done = UpdatePhase.of(last);
    Optional<Next.Phase> next = Optional.empty();
    if (!last.succeeded()) {
      // One failure is no reason to leave the instances above it untreated, unless they roll.
      Set<NodeInstance> heldBack = Set.copyOf(InstanceOrder.heldBack(layout, last));
      boolean rolls =
          inPlace.batchesOf(last.unfinished().stream().map(layout::instance).toList()).rolls();
      if (done == UpdatePhase.UPDATE) {
        if (last.failures().stream()
            .anyMatch(each -> isFailedCheck(each) || (rolls && checkResults.isOfChild(each)))) {
          return Next.endingAs(last);
        }
        next =
            inPlace.phase(
                rolls ? List.of() : inPlace.due().stream().filter(heldBack::contains).toList());
      } else if (done == UpdatePhase.CHECK_DRIFT || !rolls) {
        next =
            done.running(
                done == UpdatePhase.CHECK_DRIFT
                    ? checkingDrift(heldBack::contains)
                    : healing(heldBack::contains));
      }
    }
    next =
        next.or(() -> done == UpdatePhase.MARK_CONSUMERS ? nextRound() : Optional.empty())
            .or(() -> firstAfter(done, UpdatePhase.FINISH));
    return next.isPresent() ? next.get() : end();
  }

  /** Where only the check after an update in place fails, a reinstall would destroy on a guess. */
  private static boolean isFailedCheck(OperationFailure failure) {
    return failure.operation().name().equals(InstallSteps.CHECK_STATUS);
  }

  private Optional<Next.Phase> firstAfter(UpdatePhase done, UpdatePhase last) {
    for (UpdatePhase phase : UpdatePhase.values()) {
      Optional<Next.Phase> next =
          phase.compareTo(done) > 0 && phase.compareTo(last) <= 0
              ? planned(phase)
              : Optional.empty();
      if (next.isPresent()) {
        return next;
      }
    }
    return Optional.empty();
  }

  private Optional<Next.Phase> nextRound() {
    return firstAfter(UpdatePhase.HEAL, UpdatePhase.MARK_FOR_REINSTALL);
  }

  private Optional<Next.Phase> planned(UpdatePhase phase) {
    return switch (phase) {
      case UPDATE -> inPlace.phase(inPlace.due());
      case MARK_FOR_REINSTALL -> markingForReinstall();
      case MARK_CONSUMERS -> nextRound().or(this::markingConsumers);
      default -> phase.running(scheduleOf(phase));
    };
  }

  private Next end() {
    return BuiltInWorkflow.endAfter(
        checkResults.unresolvedFailures(),
        "nothing was reinstalled for that, and the rest of the update is done");
  }

  private Schedule scheduleOf(UpdatePhase phase) {
    return switch (phase) {
      case NOTE_INPUTS, UNLINK, UNINSTALL, ADOPT, UPDATE, MARK_FOR_REINSTALL, MARK_CONSUMERS ->
          throw new IllegalArgumentException(phase + " is planned elsewhere");
      case CHECK_DRIFT -> checkingDrift(any -> true);
      case STORE_DRIFT -> DriftCheck.storing(context, resultsOf(UpdatePhase.CHECK_DRIFT));
      case STORE_STATUS -> StatusCheck.storing(context, resultsOf(UpdatePhase.CHECK_STATUS));
      case CHECK_STATUS ->
          InstanceOrder.none(
              options.has(UpdateOption.SKIP_HEAL) || direction == Direction.BACK
                  ? List.of()
                  : checkResults.updatable(),
              this::checkingAsMade);
      case HEAL -> healing(any -> true);
      case NOTE_BEFORE_UPDATE -> notingInputs(inPlace.due());
      case NOTE_BEFORE_INSTALL -> notingInputs(coming());
      case ROLL -> rolling();
      case UNINSTALL_MARKED ->
          pendingWork.growingWith(
              UninstallSchedule.of(
                  current.instances(),
                  owed(Work.REINSTALL),
                  options.onUninstallFailure(direction)));
      case MARK_LINKS -> markingLinks();
      case INSTALL -> installing();
      case ESTABLISH -> establishing();
      case RELINK -> relinking();
      case CLEAR_DRIFT ->
          DriftCheck.storing(
              context,
              checkResults.correctedDrift().stream()
                  .map(check -> new CheckResult(check, true, Value.none()))
                  .toList());
      case FINISH -> InstanceOrder.none(layout.instances(), this::settling);
    };
  }

  private List<Step> settling(NodeInstance instance) {
    return checkResults.failedToUpdateChild(instance)
        ? List.of()
        : Stream.of(
                pendingWork.owing(instance, Optional.empty(), linksAwaitingRestart(instance)),
                pendingWork.forgettingRestart(instance),
                consumers.settling(instance),
                linkInputs.settling(instance))
            .flatMap(List::stream)
            .toList();
  }

  private List<Link> linksAwaitingRestart(NodeInstance source) {
    return source.links().stream()
        .filter(
            link -> pendingWork.isLoose(source, link) && pendingWork.awaitsRestart(source, link))
        .toList();
  }

  private Schedule relinking() {
    boolean skipped =
        options.has(UpdateOption.SKIP_INSTALL) || options.has(UpdateOption.SKIP_UNINSTALL);
    List<NodeInstance> sources =
        layout.instances().stream()
            .filter(each -> !skipped && !linkInputs.changed(each).isEmpty())
            .toList();
    return RollingSchedule.inPlace(inPlace.batchesOf(sources), linkInputs::relinking);
  }

  private Schedule notingInputs(List<NodeInstance> changing) {
    return consumers.noting(changing, any -> true);
  }

  /** Those to install or reinstall. */
  private List<NodeInstance> coming() {
    return layout.instances().stream()
        .filter(
            each -> pendingWork.owes(each, Work.INSTALL) || pendingWork.owes(each, Work.REINSTALL))
        .toList();
  }

  private Schedule rolling() {
    Batches batches = Batches.withContents(current.instances(), coming(), options.limit());
    return batches.rolls()
        ? RollingSchedule.reinstalling(
            batches,
            each -> pendingWork.owes(each, Work.REINSTALL),
            options.onUninstallFailure(direction),
            !options.has(UpdateOption.SKIP_HEAL))
        : Schedule.builder().build();
  }

  private Schedule installing() {
    Schedule install = InstallSchedule.of(current.instances(), owed(Work.INSTALL));
    return pendingWork.settledByInstall(
        options.has(UpdateOption.SKIP_HEAL) ? install : InstallSchedule.checking(layout, install));
  }

  /**
   * Each node is marked once, after all that it reads has settled, so that a circle of reads ends.
   */
  private Optional<Next.Phase> markingConsumers() {
    Set<String> marked =
        direction.phasesOf(context).stream()
            .filter(phase -> UpdatePhase.of(phase) == UpdatePhase.MARK_CONSUMERS)
            .flatMap(phase -> ((Value.Items) phase.memo()).values().stream().map(Value::display))
            .collect(Collectors.toSet());
    List<NodeInstance> changed =
        layout.instances().stream()
            .filter(each -> !marked.contains(each.nodeId()) && consumers.hasChanged(each))
            .filter(
                each ->
                    !options.has(UpdateOption.SKIP_REINSTALL)
                        || InPlaceUpdate.isPossible(layout.nodeOf(each)))
            .filter(each -> !checkResults.failedToUpdateChild(each))
            .toList();
    Set<String> later =
        consumers.downstreamOf(changed.stream().map(NodeInstance::nodeId).distinct().toList());
    List<NodeInstance> first =
        changed.stream().filter(each -> !later.contains(each.nodeId())).toList();
    List<NodeInstance> due = first.isEmpty() ? changed : first;
    Set<String> touched = due.isEmpty() ? Set.of() : touched();
    List<Step> steps =
        List.of(
            PendingInstanceWork.owed(Work.UPDATE),
            new Step.Announce("Counts as changed: " + AttributeConsumers.REASON));
    Value nodes =
        new Value.Items(due.stream().map(NodeInstance::nodeId).distinct().map(Value::of).toList());
    return UpdatePhase.MARK_CONSUMERS
        .running(
            InstanceOrder.none(
                due, each -> Stream.concat(waiting(each, touched), steps.stream()).toList()))
        .map(phase -> phase.remembering(nodes));
  }

  /** The note by which going back leaves an instance alone, unless its batch has begun by then. */
  private Stream<Step> waiting(NodeInstance instance, Set<String> touched) {
    boolean untouched =
        current.isStarted(instance.id())
            && !touched.contains(instance.id())
            && pendingWork.workOf(instance).isEmpty()
            && pendingWork.turnOf(instance).isEmpty();
    return untouched ? Stream.of(PendingInstanceWork.waiting()) : Stream.empty();
  }

  /** The instances that this execution has begun to heal, update or install. */
  private Set<String> touched() {
    Set<Step> marks = Set.of(PendingInstanceWork.begun(), Step.set(InstanceState.STARTED));
    Set<String> ids = new HashSet<>();
    for (int phase = 0; phase < context.earlier().size(); phase++) {
      List<SegmentResult> results = context.earlier().get(phase).segments();
      List<Segment> segments = BuiltInWorkflowContext.of(context).scheduleOf(phase).segments();
      for (int index = 0; index < segments.size(); index++) {
        Segment segment = segments.get(index);
        if (segment.steps().stream()
            .limit(results.get(index).stepsDone())
            .anyMatch(marks::contains)) {
          segment.instanceId().ifPresent(ids::add);
        }
      }
    }
    return ids;
  }

  /** What the checks of these phases said. */
  private List<CheckResult> resultsOf(UpdatePhase checking) {
    List<CheckResult> results = new ArrayList<>();
    for (int index = 0; index < context.earlier().size(); index++) {
      PhaseResult phase = context.earlier().get(index);
      if (Direction.of(phase) == direction && UpdatePhase.of(phase) == checking) {
        results.addAll(CheckResult.of(BuiltInWorkflowContext.of(context).scheduleOf(index), phase));
      }
    }
    return results;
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

  /** An outdated instance would fail a check against values that it has not been given yet. */
  private List<Step> checkingAsMade(NodeInstance instance) {
    CurrentInstances instances = current.instances();
    List<Step> present = StatusCheck.check(layout, Step.OnFailure.IGNORE).apply(instance);
    return instances
        .madeUnder(instance.id())
        .filter(any -> instances.isOutdated(instance.id()) && !present.isEmpty())
        .map(
            then ->
                StatusCheck.check(instances.earlierLayouts().apply(then), Step.OnFailure.IGNORE)
                    .apply(instance)
                    .stream()
                    .map(then::applyTo)
                    .toList())
        .filter(steps -> !steps.isEmpty())
        .orElse(present);
  }

  private Schedule healing(Predicate<NodeInstance> among) {
    List<NodeInstance> targets =
        checkResults.updatable().stream()
            .filter(among)
            .filter(checkResults::isUnhealthy)
            .filter(each -> !StatusCheck.healing(layout.nodeOf(each)).isEmpty())
            .toList();
    Schedule schedule =
        RollingSchedule.inPlace(
            inPlace.batchesOf(targets),
            each ->
                Stream.concat(
                        Stream.of(PendingInstanceWork.begun()),
                        StatusCheck.healing(layout.nodeOf(each)).stream())
                    .toList());
    return options.has(UpdateOption.SKIP_REINSTALL)
        ? schedule
        : InstanceOrder.expectingFailures(schedule);
  }

  private Optional<Next.Phase> markingForReinstall() {
    Map<String, String> reasons = checkResults.toReinstall();
    Set<String> touched = reasons.isEmpty() ? Set.of() : touched();
    Schedule.Builder schedule = Schedule.builder();
    for (var found : reasons.entrySet()) {
      List<Step> steps = new ArrayList<>();
      earlierFilesOf(layout.instance(found.getKey()))
          .ifPresent(origin -> steps.add(CurrentInstances.noteMadeUnder(origin, true)));
      waiting(layout.instance(found.getKey()), touched).forEach(steps::add);
      steps.add(PendingInstanceWork.owed(Work.REINSTALL));
      steps.add(new Step.Announce("To be reinstalled: " + found.getValue()));
      schedule.add(found.getKey(), steps);
    }
    return UpdatePhase.MARK_FOR_REINSTALL
        .running(schedule.build())
        .map(phase -> phase.remembering(checkResults.driftedAmong(reasons.keySet().stream())));
  }

  /** An instance that has not changed was still made by the scripts from before this update. */
  private Optional<PlanRevision> earlierFilesOf(NodeInstance instance) {
    CurrentInstances instances = current.instances();
    return Update.originOf(context)
        .filter(any -> direction == Direction.FORWARD)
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
                && !pendingWork.awaitsRestart(source, link)
                && current.isStarted(source.id())
                && current.isStarted(link.targetId());
    return pendingWork.settledByInstall(InstallSchedule.of(current.instances(), List.of(), loose));
  }

  private List<NodeInstance> owed(Work work) {
    return layout.instances().stream().filter(each -> pendingWork.owes(each, work)).toList();
  }
}
