package dev.orrery.engine.workflow.update;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import dev.orrery.engine.workflow.lifecycle.Contents;
import dev.orrery.engine.workflow.lifecycle.Lifecycle;
import dev.orrery.engine.workflow.lifecycle.Sequence;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What an update's checks and repairs have shown so far about the instances that are started. */
final class Diagnosis {

  private static final String RELATIONSHIP_UPDATE = Sequence.RELATIONSHIP + "update";

  private final Standing standing;
  private final Layout layout;
  private final Backlog backlog;
  private final Options options;
  private final Map<String, List<OperationRef>> drifted = new LinkedHashMap<>();
  private final Map<Stage, Map<String, OperationFailure>> failed = new HashMap<>();

  private final List<OperationFailure> failedChecks = new ArrayList<>();

  Diagnosis(WorkflowContext context, Options options) {
    this.standing = Standing.of(context);
    this.layout = standing.layout();
    this.backlog = standing.backlog();
    this.options = options;
    for (PhaseResult phase : context.earlier()) {
      Stage stage = Stage.of(phase);
      Stream.concat(phase.failures().stream(), phase.ignoredFailures().stream())
          .forEach(
              failure ->
                  failed
                      .computeIfAbsent(stage, any -> new LinkedHashMap<>())
                      .putIfAbsent(failure.operation().instanceId(), failure));
      if (stage == Stage.CHECK_DRIFT) {
        failedChecks.addAll(phase.failures());
        phase.returned().entrySet().stream()
            .filter(check -> check.getValue().truthy())
            .map(Map.Entry::getKey)
            .forEach(
                check ->
                    drifted
                        .computeIfAbsent(check.instanceId(), id -> new ArrayList<>())
                        .add(check));
      }
    }
  }

  /** The started instances that are not known to be reinstalled anyway. */
  List<NodeInstance> staying() {
    return layout.topology().instances().stream()
        .filter(each -> standing.isStarted(each.id()))
        .filter(each -> !backlog.owes(each, Backlog.Work.REINSTALL))
        .toList();
  }

  /** Those to update in place. */
  List<NodeInstance> updatable() {
    Set<String> doomed = toReinstall().keySet();
    return staying().stream()
        .filter(each -> !doomed.contains(each.id()) && !updateOf(each).isEmpty())
        .toList();
  }

  boolean isUnhealthy(NodeInstance instance) {
    return failureOf(Stage.CHECK_STATUS, instance).isPresent();
  }

  /** The instance's own update if it has drifted, and that of each side of a link which has. */
  List<Step> updateOf(NodeInstance instance) {
    Node node = layout.nodeOf(instance);
    List<Step> steps = new ArrayList<>();
    if (hasOwnDrift(instance) && InPlace.isPossible(node)) {
      steps.addAll(
          standing.instances().madeUnder(instance.id()).isPresent()
              ? InPlace.stepsNotingTheChange(node)
              : InPlace.steps(node));
      steps.add(Backlog.updated());
    }
    Sequence links = new Sequence(node, Step.OnFailure.RETRY);
    driftOf(instance).stream()
        .flatMap(check -> check.relationship().stream())
        .forEach(
            side ->
                links.run(
                    Step.run(
                        RELATIONSHIP_UPDATE,
                        new Link(side.index(), side.targetId()),
                        side.side())));
    steps.addAll(links.steps());
    return steps;
  }

  /** By instance id, why each must be reinstalled. Contents go with their container. */
  Map<String, String> toReinstall() {
    if (options.has(UpdateOption.SKIP_REINSTALL)) {
      return Map.of();
    }
    Map<String, String> own = new HashMap<>();
    staying().forEach(each -> whyReinstall(each).ifPresent(why -> own.put(each.id(), why)));
    Map<String, String> all = new LinkedHashMap<>();
    for (NodeInstance each : Contents.with(layout, own.keySet())) {
      if (standing.isLive(each.id()) && !backlog.owes(each, Backlog.Work.REINSTALL)) {
        all.put(each.id(), own.getOrDefault(each.id(), "its container is reinstalled"));
      }
    }
    return all;
  }

  private Optional<String> whyReinstall(NodeInstance instance) {
    Node node = layout.nodeOf(instance);
    Optional<OperationFailure> failure =
        failureOf(Stage.CHECK_STATUS, instance)
            .filter(any -> !Lifecycle.canHeal(node))
            .or(() -> failureOf(Stage.HEAL, instance))
            .or(() -> failureOf(Stage.UPDATE, instance));
    if (failure.isPresent() && !ChildNodes.includes(node)) {
      return Optional.of(failure.get().operation().shortName() + " failed");
    }
    if (options.has(UpdateOption.FORCE_REINSTALL) && !driftOf(instance).isEmpty()) {
      return Optional.of("it has drifted, and reinstalling is forced");
    }
    return hasOwnDrift(instance) && !InPlace.isPossible(node)
        ? Optional.of("it has drifted, and has no update operation")
        : Optional.empty();
  }

  /** A changed instance counts as drifted whatever its check says, which may not see the change. */
  private boolean hasOwnDrift(NodeInstance instance) {
    return backlog.owes(instance, Backlog.Work.UPDATE)
        || driftOf(instance).stream().anyMatch(check -> check.relationship().isEmpty());
  }

  /** A whole deployment is never reinstalled for that, so it is still owed its update. */
  boolean failedToUpdateChild(NodeInstance instance) {
    return failureOf(Stage.UPDATE, instance).isPresent()
        && ChildNodes.includes(layout.nodeOf(instance));
  }

  /** The failures that no reinstall answers, and that therefore fail the update at its end. */
  List<OperationFailure> unmended() {
    Stream<OperationFailure> children =
        failed.getOrDefault(Stage.UPDATE, Map.of()).values().stream()
            .filter(
                failure -> failedToUpdateChild(layout.instance(failure.operation().instanceId())));
    return Stream.concat(children, failedChecks.stream()).toList();
  }

  /** The checks that found drift which has been dealt with, once all else is done. */
  List<OperationRef> mendedDrift() {
    return drifted.values().stream().flatMap(List::stream).filter(this::isMended).toList();
  }

  private boolean isMended(OperationRef check) {
    NodeInstance instance = layout.instance(check.instanceId());
    Node node = layout.nodeOf(instance);
    return !failedToUpdateChild(instance)
        && check
            .relationship()
            .map(
                side ->
                    Step.run(
                            RELATIONSHIP_UPDATE,
                            new Link(side.index(), side.targetId()),
                            side.side())
                        .mappingIn(node)
                        .isPresent())
            .orElse(InPlace.isPossible(node) || !options.has(UpdateOption.SKIP_REINSTALL));
  }

  private List<OperationRef> driftOf(NodeInstance instance) {
    return drifted.getOrDefault(instance.id(), List.of());
  }

  private Optional<OperationFailure> failureOf(Stage stage, NodeInstance instance) {
    return Optional.ofNullable(failed.getOrDefault(stage, Map.of()).get(instance.id()));
  }
}
