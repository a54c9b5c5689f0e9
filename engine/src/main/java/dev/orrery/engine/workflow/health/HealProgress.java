package dev.orrery.engine.workflow.health;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationFailure;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.install.Install;
import dev.orrery.engine.workflow.install.Uninstall;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import dev.orrery.engine.workflow.lifecycle.ContainedInstances;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.InstallSchedule;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where one execution of heal stands. Stored statuses and the failures of its heal operations say,
 * each time, what must be reinstalled.
 */
final class HealProgress {
  private static final String CHECK = "check_status";
  private static final String STORE = "store";
  private static final String HEAL = "heal";
  private static final String RECOVERED = "recovered";

  private final WorkflowContext context;
  private final Layout layout;
  private final WorkflowParameters parameters;
  private final Optional<String> named;
  private final CurrentInstances instances;
  private final PendingInstanceWork pendingWork;

  /**
   * The instances that nobody wants up: they were never installed, or were uninstalled on purpose.
   */
  private final Set<String> leftAlone;

  private final List<NodeInstance> examined;

  HealProgress(WorkflowContext context) {
    this.context = context;
    this.layout = context.layout();
    this.parameters = WorkflowParameters.of(context);
    this.named = parameters.text(Heal.INSTANCE);
    this.instances = CurrentInstances.of(context);
    this.pendingWork = PendingInstanceWork.of(context);
    List<NodeInstance> inScope =
        named
            .map(id -> layout.instance(id).hostId().orElse(id))
            .map(host -> ContainedInstances.with(layout, List.of(host)))
            .orElse(layout.instances());
    // Its own uninstall changes the states that this is read from, so that phase remembers it.
    this.leftAlone =
        context.earlier().stream()
            .filter(phase -> phase.name().equals(Uninstall.NAME))
            .findFirst()
            .map(phase -> idsIn(phase.memo()))
            .orElseGet(() -> idsOf(inScope.stream().filter(this::isDownOnPurpose).toList()));
    this.examined = wanted(inScope);
  }

  private boolean isDownOnPurpose(NodeInstance instance) {
    InstanceState state = instances.stateOf(instance);
    return (state == InstanceState.UNINITIALIZED || state.compareTo(InstanceState.STOPPING) >= 0)
        && !pendingWork.owesInstall(instance);
  }

  private List<NodeInstance> wanted(List<NodeInstance> all) {
    return all.stream().filter(each -> !leftAlone.contains(each.id())).toList();
  }

  Next next() {
    List<PhaseResult> earlier = context.earlier();
    if (earlier.isEmpty()) {
      return begin();
    }
    PhaseResult last = earlier.get(earlier.size() - 1);
    return switch (last.name()) {
      case CHECK -> store(CheckResult.of(checks(), last));
      case STORE -> healOrRefuse();
      // A failed heal is no reason to leave the instances above it untreated.
      case HEAL -> heal(InstanceOrder.heldBack(layout, last));
      case Uninstall.NAME -> last.succeeded() ? install() : Next.endingAs(last);
      case Install.NAME -> last.succeeded() ? noteRecovery() : Next.endingAs(last);
      default -> end();
    };
  }

  private Next begin() {
    if (named.filter(leftAlone::contains).isPresent()) {
      throw Refusal.conflict(
          "%s is %s, and heal leaves alone what is not meant to be installed; run install to bring it up"
              .formatted(named.get(), context.stateOf(named.get()).label()));
    }
    if (parameters.isOn(Heal.FORCE_REINSTALL)) {
      return uninstall();
    }
    Schedule checks = checks();
    return parameters.isOn(Heal.CHECK_STATUS) && !checks.segments().isEmpty()
        ? Next.phase(CHECK, checks)
        : healOrRefuse();
  }

  private Schedule checks() {
    return InstanceOrder.none(
        examined.stream().filter(each -> instances.stateOf(each).isLive()).toList(),
        StatusCheck.check(layout, Step.OnFailure.IGNORE));
  }

  private Next store(List<CheckResult> results) {
    Schedule schedule = StatusCheck.storing(context, results);
    return schedule.segments().isEmpty() ? healOrRefuse() : Next.phase(STORE, schedule);
  }

  private Next healOrRefuse() {
    List<NodeInstance> marked = marked();
    if (!marked.isEmpty() && !parameters.isOn(Heal.ALLOW_REINSTALL)) {
      return refuseToReinstall(marked);
    }
    Set<String> ids = idsOf(marked);
    return heal(unhealthy().filter(each -> !ids.contains(each.id())).toList());
  }

  private Next heal(List<NodeInstance> targets) {
    if (targets.isEmpty()) {
      return reinstall();
    }
    Schedule schedule =
        InstanceOrder.targetsFirst(
            layout, targets, each -> StatusCheck.healing(layout.nodeOf(each)));
    return Next.phase(HEAL, InstanceOrder.expectingFailures(schedule));
  }

  private Next reinstall() {
    List<NodeInstance> marked = marked();
    if (marked.isEmpty()) {
      return end();
    }
    return parameters.isOn(Heal.ALLOW_REINSTALL) ? uninstall() : refuseToReinstall(marked);
  }

  /** What is half uninstalled inside a container that goes cannot stay, and does not come back. */
  private Next uninstall() {
    List<NodeInstance> going =
        ContainedInstances.with(layout, idsOf(marked())).stream()
            .filter(each -> instances.stateOf(each).isLive())
            .toList();
    Schedule schedule =
        UninstallSchedule.of(
            instances,
            going,
            parameters.repairPolicy(),
            LinkFilter.into(going).fromLive(instances));
    return Next.phase(
            Uninstall.NAME,
            pendingWork.owingInstall(schedule, each -> !leftAlone.contains(each.id())))
        .remembering(new Value.Items(leftAlone.stream().map(Value::of).toList()));
  }

  private Next install() {
    List<NodeInstance> marked = marked();
    return Next.phase(
        Install.NAME,
        pendingWork.settledByInstall(
            InstallSchedule.of(instances, marked, LinkFilter.into(marked).fromLive(instances))));
  }

  private Next refuseToReinstall(List<NodeInstance> marked) {
    return new Next.End(
        Optional.of(
            "%s is false, but only a reinstall can heal %s"
                .formatted(Heal.ALLOW_REINSTALL, WorkflowParameters.listed(idsOf(marked)))),
        failedHeals());
  }

  /** A failed check no longer speaks for an instance that has been made anew. */
  private Next noteRecovery() {
    Set<String> unhealed =
        unhealedChildren().stream().map(each -> each.operation().instanceId()).collect(toSet());
    List<NodeInstance> stale =
        examined.stream()
            .filter(each -> !StatusCheck.isOk(context, each.id()).orElse(true))
            .filter(each -> !unhealed.contains(each.id()))
            .toList();
    return stale.isEmpty()
        ? end()
        : Next.phase(RECOVERED, InstanceOrder.none(stale, each -> List.of(StatusCheck.HEALED)));
  }

  /**
   * What must be reinstalled: all that cannot heal, failed to, or was left half reinstalled, with
   * its contents.
   */
  private List<NodeInstance> marked() {
    if (parameters.isOn(Heal.FORCE_REINSTALL)) {
      return examined;
    }
    Stream<String> unable =
        unhealthy()
            .filter(each -> !InstallSteps.canHeal(layout.nodeOf(each)))
            .map(NodeInstance::id);
    Stream<String> failed =
        failedHeals().stream()
            .filter(each -> !isOfChild(each))
            .map(each -> each.operation().instanceId());
    Stream<String> unfinished =
        examined.stream().filter(pendingWork::owesInstall).map(NodeInstance::id);
    return wanted(
        ContainedInstances.with(
            layout, Stream.of(unable, failed, unfinished).flatMap(ids -> ids).toList()));
  }

  private Next end() {
    return BuiltInWorkflow.endAfter(
        unhealedChildren(), Heal.FORCE_REINSTALL + " would reinstall its whole deployment");
  }

  /** A child's own heal has tried to reinstall what is unhealthy in it. The rest of it is sound. */
  private boolean isOfChild(OperationFailure failure) {
    return ChildNodes.includes(layout.nodeOf(layout.instance(failure.operation().instanceId())));
  }

  /** But for those that were reinstalled with their containers. */
  private List<OperationFailure> unhealedChildren() {
    Set<String> reinstalled = idsOf(marked());
    return failedHeals().stream()
        .filter(each -> isOfChild(each) && !reinstalled.contains(each.operation().instanceId()))
        .toList();
  }

  private List<OperationFailure> failedHeals() {
    return context.earlier().stream()
        .filter(phase -> phase.name().equals(HEAL))
        .flatMap(phase -> phase.failures().stream())
        .toList();
  }

  /** Where nothing is known, naming an instance says that it is unhealthy. */
  private Stream<NodeInstance> unhealthy() {
    return examined.stream().filter(each -> !isOk(each).orElse(named.isEmpty()));
  }

  private Optional<Boolean> isOk(NodeInstance instance) {
    // The note of an earlier heal is no substitute for a check that was asked for.
    return parameters.isOn(Heal.CHECK_STATUS) && !StatusCheck.canBeChecked(layout.nodeOf(instance))
        ? Optional.empty()
        : StatusCheck.isOk(context, instance.id());
  }

  private static Set<String> idsOf(List<NodeInstance> instances) {
    return instances.stream().map(NodeInstance::id).collect(toCollection(LinkedHashSet::new));
  }

  private static Set<String> idsIn(Value memo) {
    return memo instanceof Value.Items ids
        ? ids.values().stream().map(Value::display).collect(toCollection(LinkedHashSet::new))
        : Set.of();
  }
}
