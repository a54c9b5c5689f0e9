package dev.orrery.engine.workflow.update;

import dev.orrery.api.InstanceState;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.lifecycle.Batches;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Work;
import dev.orrery.engine.workflow.lifecycle.RollingSchedule;
import dev.orrery.engine.workflow.lifecycle.StoredVerdicts;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The phase that updates instances in place, batch by batch. */
final class InPlaceRollout {
  private final DeploymentBeforeUpdate current;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final UpdateParameters options;
  private final UpdateCheckResults checkResults;

  InPlaceRollout(
      DeploymentBeforeUpdate current, UpdateParameters options, UpdateCheckResults checkResults) {
    this.current = current;
    this.layout = current.layout();
    this.pendingWork = current.pendingWork();
    this.options = options;
    this.checkResults = checkResults;
  }

  /** Where a node has an instance to bring back first, the others wait for the next round. */
  List<NodeInstance> due() {
    List<NodeInstance> updatable = checkResults.updatable();
    Batches batches = batchesOf(updatable);
    Set<String> reinstalled = checkResults.toReinstall().keySet();
    Set<String> incomplete =
        layout.instances().stream()
            .filter(each -> isComingBack(each) || reinstalled.contains(each.id()))
            .map(NodeInstance::nodeId)
            .filter(batches::isLimited)
            .collect(Collectors.toSet());
    return updatable.stream().filter(each -> !incomplete.contains(each.nodeId())).toList();
  }

  private boolean isComingBack(NodeInstance instance) {
    return (pendingWork.owesInstall(instance) || pendingWork.owes(instance, Work.REINSTALL))
        && current.states().of(instance.id()) != InstanceState.UNINITIALIZED
        && !pendingWork.isUntouched(instance);
  }

  Batches batchesOf(List<NodeInstance> targets) {
    return Batches.inPlace(current.instances(), targets, options.limit());
  }

  Optional<Next.Phase> phase(List<NodeInstance> targets) {
    if (targets.isEmpty()) {
      return Optional.empty();
    }
    Batches batches = batchesOf(targets);
    boolean rolls = batches.rolls();
    NodeChanges changes =
        new NodeChanges(
            current, layout, List.of(), new ClearValueComparison(layout, current.facts()));
    Schedule schedule =
        RollingSchedule.inPlace(batches, each -> stepsOf(each, relinkedBy(each, changes, rolls)));
    return UpdatePhase.UPDATE
        .running(
            options.has(UpdateOption.SKIP_REINSTALL)
                ? schedule
                : InstanceOrder.expectingFailures(schedule))
        .map(
            phase ->
                phase.remembering(
                    checkResults.driftedAmong(targets.stream().map(NodeInstance::id))));
  }

  private List<Step> stepsOf(NodeInstance instance, List<Link> relinked) {
    List<Step> steps = new ArrayList<>(List.of(PendingInstanceWork.begun()));
    steps.addAll(pendingWork.unlinking(instance, relinked));
    steps.addAll(checkResults.updateOf(instance));
    steps.addAll(pendingWork.establishing(instance, relinked));
    if (checkResults.updatesItself(instance)) {
      steps.addAll(
          StoredVerdicts.updated(current.instances().systemProperties().apply(instance.id())));
    }
    if (!options.has(UpdateOption.SKIP_HEAL)) {
      steps.addAll(InstallSteps.check(layout.nodeOf(instance)));
    }
    steps.add(
        checkResults.updatesItself(instance)
            ? PendingInstanceWork.updated()
            : PendingInstanceWork.ended());
    return steps;
  }

  /**
   * Outside a rollout, a changed link was unlinked before the adoption, and is established last.
   */
  private List<Link> relinkedBy(NodeInstance source, NodeChanges changes, boolean rolls) {
    if (options.has(UpdateOption.SKIP_INSTALL) || options.has(UpdateOption.SKIP_UNINSTALL)) {
      return List.of();
    }
    Set<Integer> changed = changes.of(source).map(NodeChanges.Change::relinked).orElse(Set.of());
    return source.links().stream()
        .filter(
            link ->
                pendingWork.isLoose(source, link) ? rolls : changed.contains(link.relationship()))
        .filter(
            link ->
                current.isStarted(link.targetId())
                    && !(pendingWork.isLoose(source, link)
                        && pendingWork.awaitsRestart(source, link)))
        .toList();
  }
}
