package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The schedules that treat instances batch by batch. All batches stand in one schedule, so a
 * failure holds back the later ones, and a resume goes on with them.
 */
public final class RollingSchedule {

  private final StagedSchedule stages;
  private final CurrentInstances expected;
  private final PendingInstanceWork pendingWork;
  private final Layout layout;

  private RollingSchedule(Batches batches) {
    this.stages = new StagedSchedule(batches.instances());
    this.expected = stages.expected();
    this.pendingWork = new PendingInstanceWork(expected);
    this.layout = expected.layout();
  }

  /**
   * Unlinks, uninstalls and installs each batch.
   *
   * @param takenDown which members to uninstall. The others are only installed
   * @param checking whether an instance must pass its {@code check_status} to count as started
   */
  public static Schedule reinstalling(
      Batches batches, Predicate<NodeInstance> takenDown, FailurePolicy policy, boolean checking) {
    RollingSchedule rollout = new RollingSchedule(batches);
    Set<String> toCome = new HashSet<>();
    batches.members().forEach(members -> members.forEach(each -> toCome.add(each.id())));
    for (Batches.Batch batch : batches.all()) {
      List<NodeInstance> going =
          batch.members().stream()
              .filter(takenDown)
              .filter(each -> rollout.expected.stateOf(each).isLive())
              .toList();
      batch.members().forEach(each -> toCome.remove(each.id()));
      rollout.unlink(batch, going, policy, List.of(PendingInstanceWork.begun()));
      rollout.uninstall(batch, going, policy);
      rollout.install(batch, toCome, checking);
    }
    return rollout.stages.build();
  }

  /** Unlinks each batch, runs each of the parts on it in turn, and links and checks it. */
  public static Schedule restarting(
      Batches batches, boolean inOrder, List<Function<NodeInstance, List<Step>>> parts) {
    RollingSchedule rollout = new RollingSchedule(batches);
    for (Batches.Batch batch : batches.all()) {
      List<NodeInstance> started =
          batch.members().stream().filter(each -> rollout.isStarted(each.id())).toList();
      rollout.unlink(batch, started, FailurePolicy.of(Step.OnFailure.RETRY), List.of());
      rollout.stages.then(InstanceOrder.none(started, any -> PendingInstanceWork.restarting()));
      parts.forEach(
          part ->
              rollout.stages.then(InstanceOrder.of(batch.scope(), batch.members(), inOrder, part)));
      rollout.relink(batch, started);
    }
    return rollout.stages.build();
  }

  /** Runs each instance's steps, targets first. */
  public static Schedule inPlace(Batches batches, Function<NodeInstance, List<Step>> steps) {
    StagedSchedule stages = new StagedSchedule(batches.instances());
    batches
        .all()
        .forEach(
            batch ->
                stages.then(InstanceOrder.targetsFirst(batch.scope(), batch.members(), steps)));
    return stages.build();
  }

  /** Before anything stops, so that a balancer at either end of a link has let go of it. */
  private void unlink(
      Batches.Batch batch, List<NodeInstance> going, FailurePolicy policy, List<Step> first) {
    Function<UninstallSteps, List<Step>> own =
        steps -> {
          NodeInstance source = steps.instance();
          List<Step> all = new ArrayList<>(first);
          if (isStarted(source.id())) {
            all.addAll(
                UninstallSteps.unlink(expected, source, connectionsOf(source), policy.ofOthers()));
          }
          return all;
        };
    stages.then(
        pendingWork.growingWith(
            UninstallSchedule.within(
                batch.scope(), expected, going, policy, own, connectionsInto(going))));
  }

  private void uninstall(Batches.Batch batch, List<NodeInstance> going, FailurePolicy policy) {
    LinkFilter rest = LinkFilter.into(going).fromLive(expected);
    stages.then(
        pendingWork.growingWith(
            UninstallSchedule.within(
                batch.scope(), expected, going, policy, UninstallSteps::uninstall, rest)));
  }

  /** A link to an instance that only a later batch brings up is established in that batch. */
  private void install(Batches.Batch batch, Set<String> toCome, boolean checking) {
    LinkFilter possible =
        (source, link) -> !toCome.contains(link.targetId()) || isStarted(link.targetId());
    List<NodeInstance> coming =
        batch.members().stream().map(each -> InstanceLinks.only(each, possible.of(each))).toList();
    LinkFilter incoming = LinkFilter.into(coming).and((source, link) -> isStarted(source.id()));
    stages.then(
        InstanceOrder.none(
            batch.scope().instances(),
            source -> pendingWork.loosening(source, incoming.of(source))));
    Schedule install = InstallSchedule.within(batch.scope(), expected, coming, incoming);
    stages.then(
        pendingWork.settledByInstall(
            checking ? InstallSchedule.checking(layout, install) : install));
  }

  /** Sources outside the batch link to it only once it has passed its checks. */
  private void relink(Batches.Batch batch, List<NodeInstance> restarted) {
    Set<String> ids = restarted.stream().map(NodeInstance::id).collect(Collectors.toSet());
    Function<NodeInstance, List<Step>> own =
        source -> {
          List<Link> links =
              connectionsOf(source).stream()
                  .filter(link -> expected.states().of(link.targetId()).isLive())
                  .toList();
          List<Step> steps = new ArrayList<>(pendingWork.establishing(source, links));
          List<Step> check = InstallSteps.check(layout.nodeOf(source));
          steps.addAll(check);
          steps.addAll(
              check.isEmpty()
                  ? pendingWork.restarted(source)
                  : List.of(PendingInstanceWork.restartChecked()));
          return steps;
        };
    stages.then(InstanceOrder.targetsFirst(batch.scope(), restarted, own));
    LinkFilter incoming =
        connectionsInto(restarted).and((source, link) -> !ids.contains(source.id()));
    stages.then(
        InstanceOrder.none(
            batch.scope().instances(),
            source -> pendingWork.establishing(source, incoming.of(source))));
  }

  private List<Link> connectionsOf(NodeInstance source) {
    return source.links().stream().filter(link -> isConnection(source, link)).toList();
  }

  private LinkFilter connectionsInto(List<NodeInstance> targets) {
    return LinkFilter.into(targets).fromLive(expected).and(this::isConnection);
  }

  /** An instance leaves its container only after it has stopped, as in any uninstall. */
  private boolean isConnection(NodeInstance source, Link link) {
    return layout.relationship(source, link).kind() != Relationship.Kind.CONTAINED_IN;
  }

  private boolean isStarted(String instanceId) {
    return expected.states().of(instanceId) == InstanceState.STARTED;
  }
}
