package dev.orrery.engine.workflow.update;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import dev.orrery.engine.workflow.lifecycle.ContainedInstances;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Work;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What an update's checks and repairs have shown so far about the instances that are started. */
final class UpdateCheckResults {

  private static final String RELATIONSHIP_UPDATE = StepCollector.RELATIONSHIP + "update";

  private final DeploymentBeforeUpdate current;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final UpdateParameters options;
  private final Map<String, List<OperationRef>> drifted = new LinkedHashMap<>();
  private final Map<UpdatePhase, Map<String, OperationFailure>> failed = new HashMap<>();

  private final List<OperationFailure> failedChecks = new ArrayList<>();

  private final List<OperationFailure> failedChildren = new ArrayList<>();

  /** Those whose drift an earlier round has dealt with. */
  private final Set<String> treated = new HashSet<>();

  UpdateCheckResults(WorkflowContext context, UpdateParameters options, Direction direction) {
    this.current = DeploymentBeforeUpdate.of(context);
    this.layout = current.layout();
    this.pendingWork = current.pendingWork();
    this.options = options;
    for (PhaseResult phase : direction.phasesOf(context)) {
      UpdatePhase kind = UpdatePhase.of(phase);
      Map<String, OperationFailure> first =
          failed.computeIfAbsent(kind, any -> new LinkedHashMap<>());
      // An update in place goes on after a failed unlink.
      Stream.concat(
              phase.failures().stream(),
              phase.ignoredFailures().stream().filter(any -> kind != UpdatePhase.UPDATE))
          .forEach(failure -> first.putIfAbsent(failure.operation().instanceId(), failure));
      if (kind == UpdatePhase.UPDATE) {

        phase.failures().stream().filter(this::isOfChild).forEach(failedChildren::add);
        driftTakenUpBy(phase).filter(id -> !phase.unfinished().contains(id)).forEach(treated::add);
      } else if (kind == UpdatePhase.MARK_FOR_REINSTALL) {
        driftTakenUpBy(phase).forEach(treated::add);
        failed.clear();
      } else if (kind == UpdatePhase.CHECK_DRIFT) {
        failedChecks.addAll(phase.failures());
        for (OperationRef check : phase.returned().keySet()) {
          if (phase.returned().getOrDefault(check, Value.none()).truthy()) {
            drifted.computeIfAbsent(check.instanceId(), id -> new ArrayList<>()).add(check);
          }
        }
      }
    }
  }

  /** For the memo of a phase that treats these instances. */
  Value driftedAmong(Stream<String> instanceIds) {
    return new Value.Items(instanceIds.filter(drifted::containsKey).map(Value::of).toList());
  }

  /** A phase of 0.1.0 has no memo, and took up all. */
  private Stream<String> driftTakenUpBy(PhaseResult phase) {
    return phase.memo() instanceof Value.Items ids
        ? ids.values().stream().map(Value::display)
        : drifted.keySet().stream();
  }

  boolean isOfChild(OperationFailure failure) {
    return ChildNodes.includes(layout.nodeOf(layout.instance(failure.operation().instanceId())));
  }

  /** The started instances that are not known to be reinstalled anyway. */
  List<NodeInstance> staying() {
    return layout.instances().stream()
        .filter(each -> current.isStarted(each.id()))
        .filter(each -> !pendingWork.owes(each, Work.REINSTALL))
        .toList();
  }

  /** Those to update in place. */
  List<NodeInstance> updatable() {
    Set<String> reinstalled = toReinstall().keySet();
    return staying().stream()
        .filter(each -> !reinstalled.contains(each.id()) && !updateOf(each).isEmpty())
        .filter(each -> !failedToUpdateChild(each))
        .toList();
  }

  boolean isUnhealthy(NodeInstance instance) {
    return failureOf(UpdatePhase.CHECK_STATUS, instance).isPresent();
  }

  /** The instance's own update if it has drifted, and that of each side of a link which has. */
  List<Step> updateOf(NodeInstance instance) {
    Node node = layout.nodeOf(instance);
    List<Step> steps = new ArrayList<>();
    if (updatesItself(instance)) {
      steps.addAll(
          current.instances().madeUnder(instance.id()).isPresent()
              ? InPlaceUpdate.stepsNotingTheChange(node)
              : InPlaceUpdate.steps(node));
      steps.addAll(current.secrets().applying(instance.id()));
    }
    StepCollector links = new StepCollector(node);
    driftOf(instance).stream()
        .filter(check -> check.relationship().isPresent())
        .forEach(check -> links.run(Step.runAt(check, RELATIONSHIP_UPDATE)));
    steps.addAll(links.steps());
    return steps;
  }

  boolean updatesItself(NodeInstance instance) {
    return hasOwnDrift(instance) && InPlaceUpdate.isPossible(layout.nodeOf(instance));
  }

  /** By instance id, why each must be reinstalled. Contents go with their container. */
  Map<String, String> toReinstall() {
    if (options.has(UpdateOption.SKIP_REINSTALL)) {
      return Map.of();
    }
    Map<String, String> own = new HashMap<>();
    staying().forEach(each -> whyReinstall(each).ifPresent(why -> own.put(each.id(), why)));
    Map<String, String> all = new LinkedHashMap<>();
    for (NodeInstance each : ContainedInstances.with(layout, own.keySet())) {
      if (current.isLive(each.id()) && !pendingWork.owes(each, Work.REINSTALL)) {
        all.put(each.id(), own.getOrDefault(each.id(), "its container is reinstalled"));
      }
    }
    return all;
  }

  private Optional<String> whyReinstall(NodeInstance instance) {
    Node node = layout.nodeOf(instance);
    Optional<OperationFailure> failure =
        failureOf(UpdatePhase.CHECK_STATUS, instance)
            .filter(any -> !InstallSteps.canHeal(node))
            .or(() -> failureOf(UpdatePhase.HEAL, instance))
            .or(() -> failureOf(UpdatePhase.UPDATE, instance));
    if (failure.isPresent() && !ChildNodes.includes(node)) {
      return Optional.of(failure.get().operation().shortName() + " failed");
    }
    if (pendingWork.owes(instance, Work.UPDATE)
        && (options.has(UpdateOption.FORCE_REINSTALL) || !InPlaceUpdate.isPossible(node))) {
      return Optional.of("it has changed, and is not updated in place");
    }
    if (options.has(UpdateOption.FORCE_REINSTALL) && !driftOf(instance).isEmpty()) {
      return Optional.of("it has drifted, and reinstalling is forced");
    }
    return hasOwnDrift(instance) && !InPlaceUpdate.isPossible(node)
        ? Optional.of("it has drifted, and has no update operation")
        : Optional.empty();
  }

  /** A changed instance counts as drifted whatever its check says, which may not see the change. */
  private boolean hasOwnDrift(NodeInstance instance) {
    return pendingWork.owes(instance, Work.UPDATE)
        || driftOf(instance).stream().anyMatch(check -> check.relationship().isEmpty());
  }

  /** A whole deployment is never reinstalled for that, so it is still owed its update. */
  boolean failedToUpdateChild(NodeInstance instance) {
    return failedChildren.stream()
        .anyMatch(each -> each.operation().instanceId().equals(instance.id()));
  }

  /** The failures that no reinstall answers, and that therefore fail the update at its end. */
  List<OperationFailure> unresolvedFailures() {
    return Stream.concat(failedChildren.stream(), failedChecks.stream()).toList();
  }

  /** The checks that found drift which has been dealt with, once all else is done. */
  List<OperationRef> correctedDrift() {
    return drifted.values().stream().flatMap(List::stream).filter(this::isCorrected).toList();
  }

  private boolean isCorrected(OperationRef check) {
    NodeInstance instance = layout.instance(check.instanceId());
    Node node = layout.nodeOf(instance);
    boolean treated =
        check.relationship().isPresent()
            ? Step.runAt(check, RELATIONSHIP_UPDATE).mappingIn(node).isPresent()
            : InPlaceUpdate.isPossible(node) || !options.has(UpdateOption.SKIP_REINSTALL);
    return treated && !failedToUpdateChild(instance);
  }

  private List<OperationRef> driftOf(NodeInstance instance) {
    return treated.contains(instance.id())
        ? List.of()
        : drifted.getOrDefault(instance.id(), List.of());
  }

  private Optional<OperationFailure> failureOf(UpdatePhase kind, NodeInstance instance) {
    return Optional.ofNullable(failed.getOrDefault(kind, Map.of()).get(instance.id()));
  }
}
