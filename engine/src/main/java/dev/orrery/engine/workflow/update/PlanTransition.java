package dev.orrery.engine.workflow.update;

import dev.orrery.api.InstanceState;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.api.update.InstanceChange.Treatment;
import dev.orrery.api.update.PlanChange;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.Topologies;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.plan.TopologyChange;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.lifecycle.Batches;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.LinkFilter;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Turn;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Work;
import dev.orrery.engine.workflow.lifecycle.RelationshipKey;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The way from a deployment as it stands to another plan, and the schedules up to its adoption. It
 * can be worked out again at any point on that way, and then gives the rest.
 */
public final class PlanTransition {

  private final DeploymentBeforeUpdate current;
  private final UpdateParameters options;
  private final TopologyChange change;
  private final Layout after;
  private final List<PlanChange> steps;
  private final NodeChanges nodeChanges;
  private final Direction direction;
  private final boolean rolls;
  private final Set<String> listed;
  private final Map<String, InstanceActionPlanner.Finding> findings;

  private PlanTransition(
      DeploymentBeforeUpdate current,
      UpdateParameters options,
      TopologyChange change,
      Direction direction) {
    this.direction = direction;
    this.listed = Set.copyOf(options.reinstallList());
    this.current = current;
    this.options = options;
    this.change = change;
    this.after = new Layout(change.after());
    ClearValueComparison values = new ClearValueComparison(after, current.facts());
    // The steps are shown, and a plan's defaults are not encrypted yet.
    Secrecy secrecy = current.secrecy();
    this.steps =
        PlanChanges.between(
            secrecy.masked(change.before()), secrecy.masked(change.after()), values);
    this.nodeChanges = new NodeChanges(current, after, steps, values);
    this.findings = InstanceActionPlanner.of(current, after, nodeChanges, options, direction);
    List<NodeInstance> touched =
        Stream.concat(treated(Treatment.INSTALL, Treatment.REINSTALL).stream(), examined().stream())
            .toList();
    this.rolls = Batches.inPlace(current.instances().in(after), touched, options.limit()).rolls();
  }

  /** The way back to a layout that the deployment has had. Its instances keep their ids. */
  static PlanTransition backTo(
      DeploymentBeforeUpdate current, Layout origin, UpdateParameters options) {
    return new PlanTransition(
        current, options, TopologyChange.between(current.layout(), origin), Direction.BACK);
  }

  /**
   * Works it out with made-up ids for the added instances, so that none is taken from the store.
   *
   * @throws Refusal if the inputs or the instances to reinstall are wrong
   */
  public static PlanTransition sketch(
      DeploymentBeforeUpdate current, Plan plan, UpdateParameters options) {
    AtomicLong count = new AtomicLong();
    return to(current, plan, options, name -> name + "+" + count.incrementAndGet());
  }

  static PlanTransition to(
      DeploymentBeforeUpdate current,
      Plan plan,
      UpdateParameters options,
      UnaryOperator<String> newId) {
    Layout before = current.layout();
    options.requireKnownInstances(before);
    Topology stored = options.toRevision().map(current::topologyOf).orElse(before.topology());
    Compilation<TopologyChange> carried =
        Topologies.carryOver(
            before, plan, options.inputsFor(plan, stored), newId, current.secrecy());
    return new PlanTransition(
        current, options, InvalidInput.requireValid(carried), Direction.FORWARD);
  }

  /** The new plan, with its instances. */
  public Layout after() {
    return after;
  }

  UpdateParameters options() {
    return options;
  }

  DeploymentBeforeUpdate current() {
    return current;
  }

  List<PlanChange> steps() {
    return steps;
  }

  Optional<InstanceActionPlanner.Finding> findingOf(String instanceId) {
    return Optional.ofNullable(findings.get(instanceId));
  }

  boolean treats(String instanceId, Treatment... treatments) {
    return findingOf(instanceId)
        .filter(found -> List.of(treatments).contains(found.treatment()))
        .isPresent();
  }

  /** The instances of the new plan that get one of these treatments. */
  List<NodeInstance> treated(Treatment... treatments) {
    return after.instances().stream().filter(each -> treats(each.id(), treatments)).toList();
  }

  /** Whether some instances go in batches. Nothing that stays is then touched before adoption. */
  boolean rolls() {
    return rolls;
  }

  /** Whether the new plan would make something else of an instance that stays. */
  boolean outdates(NodeInstance instance) {
    return nodeChanges.outdate(instance);
  }

  /** The instances whose attributes may change, or come or go. */
  Stream<NodeInstance> changing() {
    return Stream.concat(
        treated(Treatment.INSTALL, Treatment.ADD, Treatment.UPDATE, Treatment.REINSTALL).stream(),
        change.removed().stream());
  }

  private Schedule notingInputs() {
    return new AttributeConsumers(current, current.layout())
        .noting(changing().toList(), each -> after.find(each.id()).isPresent());
  }

  boolean staysUp(String instanceId) {
    return current.isStarted(instanceId) && !treats(instanceId, Treatment.REINSTALL);
  }

  boolean endsUpStarted(String instanceId) {
    return current.isStarted(instanceId)
        || treats(instanceId, Treatment.INSTALL, Treatment.REINSTALL);
  }

  /** The links, under the old plan, that a source which stays lets go of. */
  List<Link> unlinkedBy(NodeInstance source) {
    return unlinkedBy(source, isRelinked(source, current.layout()));
  }

  private List<Link> unlinkedBy(NodeInstance source, Predicate<Link> relinked) {
    if (options.has(UpdateOption.SKIP_UNINSTALL) || !current.isLive(source.id())) {
      return List.of();
    }
    PendingInstanceWork pendingWork = current.pendingWork();
    Stream<Link> changed = source.links().stream().filter(relinked);
    return Stream.concat(change.unlinked().getOrDefault(source.id(), List.of()).stream(), changed)
        .distinct()
        .filter(link -> current.isLive(link.targetId()) && !pendingWork.isSurelyLoose(source, link))
        .toList();
  }

  private Predicate<Link> isRelinked(NodeInstance source, Layout layout) {
    Set<RelationshipKey> keys = relinkedBy(source.id());
    Node node = layout.nodeOf(source);
    return link -> !keys.isEmpty() && keys.contains(RelationshipKey.of(node, link.relationship()));
  }

  /** In a rollout, each source makes its changed links again in its own batch. */
  private Predicate<Link> isRelinkedAtOnce(NodeInstance source, Layout layout) {
    return rolls ? link -> false : isRelinked(source, layout);
  }

  /** A node's own update does not reach its relationships, so those that changed are made again. */
  private Set<RelationshipKey> relinkedBy(String sourceId) {
    if (!treats(sourceId, Treatment.UPDATE)
        || options.has(UpdateOption.SKIP_INSTALL)
        || options.has(UpdateOption.SKIP_UNINSTALL)) {
      return Set.of();
    }
    NodeInstance source = after.instance(sourceId);
    return nodeChanges.of(source).stream()
        .flatMap(found -> found.relinked().stream())
        .map(index -> RelationshipKey.of(after.nodeOf(source), index))
        .collect(Collectors.toSet());
  }

  /** The links, under the new plan, that a live source has yet to establish. */
  private List<Link> looseLinksOf(NodeInstance source, Predicate<Link> relinked) {
    if (!current.isLive(source.id())) {
      return List.of();
    }
    PendingInstanceWork pendingWork = current.pendingWork().under(after);
    Set<Link> added =
        options.has(UpdateOption.SKIP_INSTALL)
            ? Set.of()
            : Set.copyOf(change.linked().getOrDefault(source.id(), List.of()));

    return source.links().stream()
        .filter(
            link ->
                added.contains(link) || pendingWork.isLoose(source, link) || relinked.test(link))
        .toList();
  }

  /** The next phase before the adoption that has anything to do. */
  Optional<Next.Phase> phaseAfter(Optional<UpdatePhase> done) {
    Predicate<UpdatePhase> toCome = phase -> done.filter(it -> it.compareTo(phase) >= 0).isEmpty();
    return Optional.of(UpdatePhase.NOTE_INPUTS)
        .filter(toCome)
        .flatMap(it -> it.running(notingInputs()))
        .or(
            () ->
                Optional.of(UpdatePhase.UNLINK)
                    .filter(toCome)
                    .flatMap(it -> it.running(unlinking())))
        .or(
            () ->
                Optional.of(UpdatePhase.UNINSTALL)
                    .filter(toCome)
                    .flatMap(it -> it.running(uninstalling())));
  }

  /** Unlinks removed relationships. A source that is taken down next does that as it goes. */
  private Schedule unlinking() {
    Set<NodeInstance> leaving = Set.copyOf(takenDown());
    Map<String, Set<Link>> links = new HashMap<>();
    for (NodeInstance source : current.layout().instances()) {
      if (!leaving.contains(source)) {
        links.put(
            source.id(),
            Set.copyOf(unlinkedBy(source, isRelinkedAtOnce(source, current.layout()))));
      }
    }
    LinkFilter removed = (source, link) -> links.getOrDefault(source.id(), Set.of()).contains(link);
    Schedule schedule =
        UninstallSchedule.of(
            current.instances(), List.of(), options.onUninstallFailure(direction), removed);
    return current.pendingWork().growingWith(schedule);
  }

  private Schedule uninstalling() {
    return current
        .pendingWork()
        .growingWith(
            UninstallSchedule.of(
                current.instances(), takenDown(), options.onUninstallFailure(direction)));
  }

  /** What is removed, and what is reinstalled and need not wait for the new plan. */
  private List<NodeInstance> takenDown() {
    Set<String> needed = neededMeanwhile();
    return current.layout().instances().stream()
        .filter(
            each ->
                treats(each.id(), Treatment.UNINSTALL)
                    || (treats(each.id(), Treatment.REINSTALL)
                        && !rolls
                        && !needed.contains(each.id())))
        .toList();
  }

  /**
   * All that the instances which are checked or updated in place depend on. With a target gone,
   * their operations could fail, and get them reinstalled for nothing.
   */
  Set<String> neededMeanwhile() {
    Set<String> needed = new HashSet<>();
    Deque<NodeInstance> sources = new ArrayDeque<>(examined());
    while (!sources.isEmpty()) {
      for (Link link : sources.pop().links()) {
        if (needed.add(link.targetId())) {
          sources.push(after.instance(link.targetId()));
        }
      }
    }
    return needed;
  }

  /** The instances that stay up, and may run an operation before anything is installed. */
  List<NodeInstance> examined() {
    boolean checking = !options.has(UpdateOption.SKIP_DRIFT_CHECK);
    return after.instances().stream()
        .filter(each -> staysUp(each.id()))
        .filter(
            each ->
                treats(each.id(), Treatment.UPDATE)
                    || (checking && InPlaceUpdate.checksAnyDrift(after.nodeOf(each))))
        .toList();
  }

  /**
   * Notes all that is left to do, once the old plan is no longer there to compare with.
   *
   * @param differsSince whether the new blueprint's file at a path is another than in that version
   */
  Schedule noting(BiPredicate<BlueprintVersion, String> differsSince) {
    PendingInstanceWork pendingWork = current.pendingWork().under(after);
    return InstanceOrder.none(
        after.instances(),
        each -> {
          List<Step> notes = new ArrayList<>();
          notingRevision(each, differsSince).ifPresent(notes::add);
          droppingAttributes(each).ifPresent(notes::add);
          Optional<Work> work = findingOf(each.id()).flatMap(PlanTransition::workFor);
          notes.addAll(
              pendingWork.owing(
                  each, work, turnOf(each), looseLinksOf(each, isRelinkedAtOnce(each, after))));
          return notes;
        });
  }

  /** One that is owed work from earlier, and has no turn noted, may have been touched. */
  private Optional<Turn> turnOf(NodeInstance instance) {
    PendingInstanceWork pendingWork = current.pendingWork();
    if (!current.isStarted(instance.id())) {
      return Optional.empty();
    }
    Optional<Turn> noted = pendingWork.turnOf(instance);
    if (!pendingWork.isUntouched(instance)
        && (noted.isPresent() || pendingWork.workOf(instance).isPresent())) {
      return noted;
    }
    boolean withContainer =
        after.containerOf(instance).filter(it -> treats(it.id(), Treatment.REINSTALL)).isPresent();
    boolean forItsOwnSake =
        listed.contains(instance.id()) || noted.equals(Optional.of(Turn.WAITING));
    return Optional.of(
        !forItsOwnSake && (withContainer || outdates(instance)) ? Turn.OUTDATED : Turn.WAITING);
  }

  private Optional<Step> droppingAttributes(NodeInstance instance) {
    Layout before = current.layout();
    return before
        .find(instance.id())
        .filter(any -> before.plan().isTosca())
        .map(before::nodeOf)
        .flatMap(
            old ->
                new DroppedAttributes(old, after.nodeOf(instance), current.facts())
                    .removal(instance.id(), current.isLive(instance.id())));
  }

  /** An instance that the new plan does not describe remembers the revision that does. */
  private Optional<Step> notingRevision(
      NodeInstance instance, BiPredicate<BlueprintVersion, String> differsSince) {
    String id = instance.id();
    if (!current.hasMadeSomething(id)) {
      return Optional.empty();
    }
    Optional<PlanRevision> noted = current.instances().madeUnder(id);
    PlanRevision origin = noted.orElse(current.revision());
    boolean outdated = treats(id, Treatment.REINSTALL) || nodeChanges.outdate(instance);
    // Other scripts are adopted, or a broken delete could never be fixed.
    boolean otherCreate =
        current.states().of(id).compareTo(InstanceState.CREATING) > 0
            && Stream.ofNullable(
                    after.nodeOf(instance).operations().get(StepCollector.LIFECYCLE + "create"))
                .flatMap(create -> create.files().stream())
                .anyMatch(path -> differsSince.test(origin.blueprint(), path));
    if (!outdated && !otherCreate) {
      return noted.map(any -> CurrentInstances.UP_TO_DATE);
    }
    boolean known = noted.isPresent() && current.instances().isOutdated(id) == outdated;
    return known ? Optional.empty() : Optional.of(CurrentInstances.noteMadeUnder(origin, outdated));
  }

  private static Optional<Work> workFor(InstanceActionPlanner.Finding finding) {
    return switch (finding.treatment()) {
      case INSTALL -> Optional.of(Work.INSTALL);
      case UPDATE -> Optional.of(Work.UPDATE);
      case REINSTALL -> Optional.of(Work.REINSTALL);
      case ADD, CHECK_DRIFT, REDEFINE, UNINSTALL, FORGET -> Optional.empty();
    };
  }

  /**
   * The operations that are known to come under the new plan, in no useful order. One that cannot
   * run should refuse the update before anything is taken down.
   */
  public Schedule foreseen() {
    return InstanceOrder.none(
        after.instances(),
        each -> {
          Node node = after.nodeOf(each);
          if (treats(each.id(), Treatment.INSTALL, Treatment.REINSTALL)) {
            return List.copyOf(InstallSteps.installOperations(node, each));
          }
          List<Step> coming = new ArrayList<>(InstallSteps.establish(node, establishedBy(each)));
          if (treats(each.id(), Treatment.UPDATE, Treatment.CHECK_DRIFT)) {
            coming.addAll(InPlaceUpdate.steps(node));
          }
          return coming;
        });
  }

  /** The loose links of a started source whose targets are, or will be, started too. */
  List<Link> establishedBy(NodeInstance source) {
    return looseLinksOf(source, isRelinked(source, after)).stream()
        .filter(link -> current.isStarted(source.id()) && endsUpStarted(link.targetId()))
        .filter(
            link ->
                treats(link.targetId(), Treatment.REINSTALL, Treatment.UPDATE)
                    || treats(source.id(), Treatment.REINSTALL, Treatment.UPDATE)
                    || !current.pendingWork().under(after).awaitsRestart(source, link))
        .toList();
  }
}
