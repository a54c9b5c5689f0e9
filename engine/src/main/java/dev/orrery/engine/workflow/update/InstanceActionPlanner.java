package dev.orrery.engine.workflow.update;

import static dev.orrery.api.update.InstanceChange.Treatment.ADD;
import static dev.orrery.api.update.InstanceChange.Treatment.CHECK_DRIFT;
import static dev.orrery.api.update.InstanceChange.Treatment.FORGET;
import static dev.orrery.api.update.InstanceChange.Treatment.INSTALL;
import static dev.orrery.api.update.InstanceChange.Treatment.REDEFINE;
import static dev.orrery.api.update.InstanceChange.Treatment.REINSTALL;
import static dev.orrery.api.update.InstanceChange.Treatment.UNINSTALL;
import static dev.orrery.api.update.InstanceChange.Treatment.UPDATE;
import static dev.orrery.api.update.UpdateOption.FORCE_REINSTALL;
import static dev.orrery.api.update.UpdateOption.SKIP_DRIFT_CHECK;
import static dev.orrery.api.update.UpdateOption.SKIP_INSTALL;
import static dev.orrery.api.update.UpdateOption.SKIP_REINSTALL;
import static dev.orrery.api.update.UpdateOption.SKIP_UNINSTALL;

import dev.orrery.api.InstanceState;
import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Turn;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Work;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides what an update does with each instance, as far as that is known beforehand, and why. */
final class InstanceActionPlanner {

  private static final String UNFINISHED = "an earlier execution did not finish it";

  /** A treatment, with the reason for it. */
  record Finding(Treatment treatment, String reason) {}

  private final DeploymentBeforeUpdate current;
  private final Layout after;
  private final UpdateParameters options;
  private final PendingInstanceWork pendingWork;
  private final Set<String> listed;
  private final NodeChanges changes;
  private final Direction direction;
  private final Map<String, Finding> findings = new HashMap<>();

  private InstanceActionPlanner(
      DeploymentBeforeUpdate current,
      Layout after,
      NodeChanges changes,
      UpdateParameters options,
      Direction direction) {
    this.current = current;
    this.after = after;
    this.options = options;
    this.pendingWork = current.pendingWork();
    this.listed = Set.copyOf(options.reinstallList());
    this.changes = changes;
    this.direction = direction;
  }

  /** By instance id. One with no finding is left alone, unless it turns out to have drifted. */
  static Map<String, Finding> of(
      DeploymentBeforeUpdate current,
      Layout after,
      NodeChanges changes,
      UpdateParameters options,
      Direction direction) {
    InstanceActionPlanner actions =
        new InstanceActionPlanner(current, after, changes, options, direction);
    boolean installed = current.isInstalled();
    // Targets first: what becomes of a container or a target decides for its sources.
    for (Node node : InstanceOrder.nodes(after.plan())) {
      for (NodeInstance each : after.instancesOf(node.id())) {
        Optional<Finding> finding =
            current.layout().find(each.id()).isPresent()
                ? actions.staying(each)
                : Optional.of(actions.added(each, installed));
        finding.ifPresent(found -> actions.findings.put(each.id(), found));
      }
    }
    for (NodeInstance each : current.layout().instances()) {
      if (after.find(each.id()).isEmpty()) {
        actions.findings.put(each.id(), actions.removed(each));
      }
    }
    return actions.findings;
  }

  private Optional<Finding> staying(NodeInstance instance) {
    String id = instance.id();
    Optional<Finding> own = current.isStarted(id) ? started(instance) : notStarted(instance);
    if (!current.isLive(id)) {
      return own.isEmpty() && listed.contains(id)
          ? finding(REDEFINE, "it is not installed, so it cannot be reinstalled")
          : own;
    }
    if (listed.contains(id)) {
      return finding(REINSTALL, "it is in the reinstall list");
    }
    Optional<Finding> withContainer =
        after
            .containerOf(instance)
            .filter(container -> treatmentOf(container.id()).equals(Optional.of(REINSTALL)))
            .flatMap(
                it -> finding(REINSTALL, "its container, " + it.nodeId() + ", is reinstalled"));
    return own.filter(found -> found.treatment() == REINSTALL)
        .or(() -> withContainer)
        .or(() -> own);
  }

  private Optional<Finding> started(NodeInstance instance) {
    Node node = after.nodeOf(instance);
    if (direction == Direction.BACK && pendingWork.isUntouched(instance)) {
      return Optional.empty();
    }
    // What a rollout never reached is judged afresh, since the plan may be its old one again.
    boolean judgedAfresh = pendingWork.turnOf(instance).equals(Optional.of(Turn.OUTDATED));
    Optional<Work> owed =
        pendingWork.workOf(instance).filter(work -> work != Work.INSTALL && !judgedAfresh);
    Optional<NodeChanges.Change> own =
        changes.of(instance).filter(change -> direction == Direction.FORWARD || change.outdates());
    boolean staleInputs =
        direction == Direction.FORWARD
            && pendingWork.inputsOf(instance).equals(Optional.of(AttributeConsumers.STALE));
    if (own.filter(NodeChanges.Change::replaces).isPresent()) {
      return reinstall(own.get().summary());
    }
    if (owed.equals(Optional.of(Work.REINSTALL))) {
      return reinstall(UNFINISHED);
    }
    Optional<String> change =
        own.map(NodeChanges.Change::summary)
            .or(() -> owed.map(any -> UNFINISHED))
            .or(() -> Optional.of(AttributeConsumers.REASON).filter(any -> staleInputs));
    if (change.isEmpty()) {
      return Optional.empty();
    }
    if (options.has(FORCE_REINSTALL)) {
      return reinstall(change.get() + ", and reinstalling is forced");
    }
    // A check need not look at what changed, so it decides only where nothing that lasts has.
    if (owed.isEmpty()
        && !staleInputs
        && !changes.outdate(instance)
        && InPlaceUpdate.checksOwnDrift(node)
        && !options.has(SKIP_DRIFT_CHECK)) {
      String then =
          InPlaceUpdate.isPossible(node)
              ? "updated in place"
              : options.has(SKIP_REINSTALL) ? "still left as it is" : "reinstalled";
      return finding(CHECK_DRIFT, change.get() + "; if check_drift finds drift, it is " + then);
    }
    boolean fallsBack = !options.has(SKIP_REINSTALL) && !ChildNodes.includes(node);
    String fallback = fallsBack ? "; if its update fails, it is reinstalled" : "";
    return InPlaceUpdate.isPossible(node)
        ? finding(UPDATE, change.get() + fallback)
        : reinstall(change.get() + ", and it has no update operation");
  }

  /** An update brings up what an execution left unfinished, and what it has to make anew. */
  private Optional<Finding> notStarted(NodeInstance instance) {
    InstanceState state = current.states().of(instance.id());
    Optional<Work> owed = pendingWork.workOf(instance).filter(work -> work != Work.UPDATE);
    Optional<String> change = changes.of(instance).map(NodeChanges.Change::summary);
    if (owed.isEmpty()) {
      return change
          .filter(any -> direction == Direction.FORWARD)
          .map(what -> changedWhileNotStarted(instance, what));
    }
    if (EnumSet.range(InstanceState.STOPPING, InstanceState.DELETING).contains(state)) {
      return finding(REINSTALL, UNFINISHED);
    }
    if (state != InstanceState.DELETED && options.has(SKIP_INSTALL)) {
      return finding(REDEFINE, UNFINISHED + ", but installing is skipped");
    }
    boolean outdated =
        change.isPresent() || direction == Direction.BACK || owed.get() == Work.REINSTALL;
    // Its create would run again with other values, and no one delete could remove what both made.
    boolean unavoidable = state == InstanceState.CREATING && changes.outdate(instance);
    return unavoidable || (state.isLive() && outdated && !options.has(SKIP_REINSTALL))
        ? finding(
            REINSTALL, change.map(what -> what + ", and it is partly installed").orElse(UNFINISHED))
        : finding(INSTALL, UNFINISHED);
  }

  private Finding changedWhileNotStarted(NodeInstance instance, String what) {
    InstanceState state = current.states().of(instance.id());
    if (!current.hasMadeSomething(instance.id()) || !changes.outdate(instance)) {
      return new Finding(
          REDEFINE,
          what + ", but it is " + (state.isLive() ? "only partly installed" : "not installed"));
    }
    boolean comesUp =
        state.compareTo(InstanceState.STARTED) < 0
            && !options.has(SKIP_REINSTALL)
            && !options.has(SKIP_INSTALL)
            && instance.links().stream().allMatch(link -> endsUpStarted(link.targetId()));
    return comesUp
        ? new Finding(REINSTALL, what + ", and it is partly installed")
        : new Finding(
            REDEFINE, what + ", and it is partly installed: the next install will reinstall it");
  }

  private Finding added(NodeInstance instance, boolean installed) {
    String why = whyOnlyIn(after, current.layout(), instance, "new");
    if (direction == Direction.BACK) {
      // It returns under its old id, with the note of the uninstall that took it down.
      return new Finding(pendingWork.owesInstall(instance) ? INSTALL : ADD, why);
    }
    Optional<String> obstacle =
        !installed
            ? Optional.of("the deployment is not installed")
            : options.has(SKIP_INSTALL)
                ? Optional.of("installing is skipped")
                : instance.links().stream()
                    .map(link -> after.instance(link.targetId()))
                    .filter(target -> !endsUpStarted(target.id()))
                    .map(target -> "its target " + target.nodeId() + " is not started")
                    .findFirst();
    return obstacle
        .map(what -> new Finding(ADD, why + ", but " + what))
        .orElse(new Finding(INSTALL, why));
  }

  private Finding removed(NodeInstance instance) {
    String why = whyOnlyIn(current.layout(), after, instance, "gone");
    if (!current.isLive(instance.id())) {
      return new Finding(FORGET, why + ", and it is not installed");
    }
    return options.has(SKIP_UNINSTALL)
        ? new Finding(FORGET, why + ", but uninstalling is skipped: what it made is left behind")
        : new Finding(UNINSTALL, why);
  }

  private static String whyOnlyIn(
      Layout one, Layout other, NodeInstance instance, String adjective) {
    Node twin = other.plan().nodes().get(instance.nodeId());
    if (twin == null) {
      return "the node is " + adjective;
    }
    if (!twin.containerId().equals(one.nodeOf(instance).containerId())) {
      return "the node moves to another container";
    }
    if (one.containerOf(instance)
        .filter(container -> other.find(container.id()).isEmpty())
        .isPresent()) {
      return "its container is " + adjective;
    }
    boolean sameCount = one.instancesOf(twin.id()).size() == other.instancesOf(twin.id()).size();
    return sameCount ? "its scaling groups changed" : "the number of instances changed";
  }

  private boolean endsUpStarted(String id) {
    return current.isStarted(id)
        || treatmentOf(id).filter(EnumSet.of(INSTALL, REINSTALL)::contains).isPresent();
  }

  private Optional<Treatment> treatmentOf(String id) {
    return Optional.ofNullable(findings.get(id)).map(Finding::treatment);
  }

  private Optional<Finding> reinstall(String why) {
    return options.has(SKIP_REINSTALL)
        ? finding(REDEFINE, why + ", but reinstalling is skipped")
        : finding(REINSTALL, why);
  }

  private static Optional<Finding> finding(Treatment treatment, String reason) {
    return Optional.of(new Finding(treatment, reason));
  }
}
