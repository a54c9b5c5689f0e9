package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The schedule that installs some instances, each after the targets of its relationships. */
public final class InstallSchedule {
  private static final String EARLY = "cloudify.relationships.depends_on_lifecycle_operation";

  private final Layout layout;
  private final CurrentInstances instances;
  private final Schedule.Builder schedule = Schedule.builder();
  private final Map<String, Chain> chains = new HashMap<>();

  /** For an instance that stays, the end of all that is to be done at it and below it. */
  private final Map<String, Integer> passedOn = new HashMap<>();

  /**
   * An instance's steps, cut into segments where a source waits for less than all of them.
   *
   * @param segments by the number of steps that are done when each ends
   */
  private record Chain(StepCollector sequence, NavigableMap<Integer, Integer> segments) {
    int first() {
      return segments.firstEntry().getValue();
    }

    int endingWith(Optional<String> operation) {
      return operation
          .map(name -> segments.get(sequence.endOf(name)))
          .orElse(segments.lastEntry().getValue());
    }
  }

  private InstallSchedule(CurrentInstances instances) {
    this.layout = instances.layout();
    this.instances = instances;
  }

  /** Sources that stay establish their links to the chosen instances. */
  public static Schedule of(CurrentInstances instances, Collection<NodeInstance> chosen) {
    return of(instances, chosen, LinkFilter.into(chosen));
  }

  /**
   * The same, after taking down those that cannot go on from where they are, and their contents:
   * one whose {@code delete} has begun, and one that is half made from other values.
   */
  public static Schedule replacingLeftovers(
      WorkflowContext context, Collection<NodeInstance> chosen) {
    CurrentInstances instances = CurrentInstances.of(context);
    StateLookup resumed = id -> whereInstallGoesOn(context, id);
    List<String> unusable =
        chosen.stream().filter(each -> isLeftover(instances, each)).map(NodeInstance::id).toList();
    if (unusable.isEmpty()) {
      return of(instances.withStates(resumed), chosen);
    }
    List<NodeInstance> leftovers =
        ContainedInstances.with(instances.layout(), unusable).stream()
            .filter(each -> instances.stateOf(each).isLive())
            .toList();
    LinkFilter unlinked = LinkFilter.into(leftovers).fromLive(instances);
    Set<String> ids = leftovers.stream().map(NodeInstance::id).collect(Collectors.toSet());
    return InstanceOrder.oneAfterTheOther(
        UninstallSchedule.of(instances, leftovers, FailurePolicy.REPAIR, unlinked),
        of(
            instances.withStates(resumed).afterDeleting(ids),
            Stream.concat(chosen.stream(), leftovers.stream()).distinct().toList()));
  }

  /**
   * Installs the chosen instances, which may be none.
   *
   * @param established which links to establish, of the sources that are not chosen
   */
  public static Schedule of(
      CurrentInstances instances, Collection<NodeInstance> chosen, LinkFilter established) {
    return within(instances.layout(), instances, chosen, established);
  }

  /** The same install, in which an instance is started only when it has passed its check. */
  public static Schedule checking(Layout layout, Schedule install) {
    List<Segment> segments = new ArrayList<>();
    for (Segment each : install.segments()) {
      List<Step> steps = new ArrayList<>(each.steps());
      int started = steps.indexOf(Step.set(InstanceState.STARTED));
      if (started >= 0) {
        List<Step> check =
            InstallSteps.check(layout.nodeOf(layout.instance(each.instanceId().orElseThrow())));
        int notes = started;
        while (notes > 0 && steps.get(notes - 1) instanceof Step.SetSystemProperties) {
          notes--;
        }
        // The check goes before the notes that say it is repaired, and its verdict after them.
        int verdict = Math.max(0, check.size() - 1);
        steps.addAll(started, check.subList(verdict, check.size()));
        steps.addAll(notes, check.subList(0, verdict));
      }
      segments.add(new Segment(each.instanceId(), steps, each.after(), each.afterFailureOf()));
    }
    return new Schedule(segments);
  }

  /** An install with regard only to the instances and links of a batch's scope. */
  static Schedule within(
      Layout layout,
      CurrentInstances instances,
      Collection<NodeInstance> chosen,
      LinkFilter established) {
    InstallSchedule installation = new InstallSchedule(instances);
    Map<String, Set<String>> awaited = installation.awaitedOperationsByNode();
    chosen.forEach(each -> installation.add(each, awaited.getOrDefault(each.nodeId(), Set.of())));
    for (Node node : InstanceOrder.nodes(layout.plan())) {
      for (NodeInstance source : layout.instancesOf(node.id())) {
        Chain chain = installation.chains.get(source.id());
        if (chain == null) {
          installation.stay(source, established);
        } else {
          installation.holdBack(chain.first(), source);
        }
      }
    }
    return installation.schedule.build();
  }

  /** One instance's part of {@link #replacingLeftovers}, with no regard to any other. */
  public static List<Step> stepsOf(WorkflowContext context, NodeInstance instance) {
    CurrentInstances instances = CurrentInstances.of(context);
    CurrentInstances then = instances.withStates(id -> whereInstallGoesOn(context, id));
    List<Step> steps = new ArrayList<>();
    if (isLeftover(instances, instance) && instances.stateOf(instance).isLive()) {
      steps.addAll(UninstallSchedule.stepsOf(instances, instance, FailurePolicy.REPAIR));
      then = then.afterDeleting(Set.of(instance.id()));
    }
    steps.addAll(InstallSteps.install(then, instance).steps());
    return steps;
  }

  private static boolean isLeftover(CurrentInstances instances, NodeInstance instance) {
    InstanceState state = instances.stateOf(instance);
    return state == InstanceState.DELETING
        || (state != InstanceState.STARTED && instances.isOutdated(instance.id()));
  }

  /** What an unfinished uninstall has not deleted is there still, and is not created again. */
  private static InstanceState whereInstallGoesOn(WorkflowContext context, String instanceId) {
    InstanceState state = context.stateOf(instanceId);
    if (state != InstanceState.STOPPING && state != InstanceState.STOPPED) {
      return state;
    }
    return BuiltInWorkflowContext.of(context).wasCreated(instanceId)
        ? InstanceState.CREATED
        : InstanceState.INITIALIZING;
  }

  private Map<String, Set<String>> awaitedOperationsByNode() {
    Map<String, Set<String>> awaited = new HashMap<>();
    for (Node node : layout.plan().nodes().values()) {
      for (Relationship relationship : node.relationships()) {
        Set<String> names = awaited.computeIfAbsent(relationship.targetId(), id -> new TreeSet<>());
        awaitedOperation(relationship).ifPresent(names::add);
      }
    }
    return awaited;
  }

  /** The target's operation whose end releases the source, if that is not the whole install. */
  private static Optional<String> awaitedOperation(Relationship relationship) {
    return Optional.ofNullable(relationship.properties().get("operation"))
        .filter(operation -> relationship.typeHierarchy().contains(EARLY))
        .map(operation -> operation.asWritten().display())
        .filter(List.of("precreate", "create", "configure", "start", "poststart")::contains)
        .map(operation -> StepCollector.LIFECYCLE + operation);
  }

  private void add(NodeInstance instance, Set<String> awaited) {
    StepCollector sequence = InstallSteps.install(instances, instance);
    Set<Integer> cuts = new TreeSet<>(List.of(sequence.steps().size()));
    awaited.forEach(operation -> cuts.add(sequence.endOf(operation)));
    NavigableMap<Integer, Integer> segments = new TreeMap<>();
    int from = 0;
    for (int to : cuts) {
      int segment = schedule.add(instance.id(), sequence.steps().subList(from, to));
      if (!segments.isEmpty()) {
        schedule.order(segments.lastEntry().getValue(), segment);
      }
      segments.put(to, segment);
      from = to;
    }
    chains.put(instance.id(), new Chain(sequence, segments));
  }

  private void holdBack(int segment, NodeInstance source) {
    awaited(source, source.links()).forEach(earlier -> schedule.order(earlier, segment));
  }

  private List<Integer> awaited(NodeInstance source, List<Link> links) {
    return InstanceOrder.joinedByRelationship(schedule, links, link -> awaited(source, link));
  }

  private Optional<Integer> awaited(NodeInstance source, Link link) {
    Chain target = chains.get(link.targetId());
    return target == null
        ? Optional.ofNullable(passedOn.get(link.targetId()))
        : Optional.of(target.endingWith(awaitedOperation(layout.relationship(source, link))));
  }

  /** A source that stays connects to each new target once that has started, and passes order on. */
  private void stay(NodeInstance source, LinkFilter established) {
    List<Integer> ends = new ArrayList<>(awaited(source, source.links()));
    List<Link> fresh = established.of(source);
    if (!fresh.isEmpty()) {
      List<Integer> below =
          awaited(
              source,
              source.links().stream()
                  .filter(link -> !chains.containsKey(link.targetId()))
                  .toList());
      InstanceLinks.byTarget(fresh)
          .forEach((target, links) -> establish(source, links, below).ifPresent(ends::add));
    }
    if (!ends.isEmpty()) {
      passedOn.put(source.id(), schedule.join(ends));
    }
  }

  private Optional<Integer> establish(NodeInstance source, List<Link> links, List<Integer> after) {
    List<Step> steps = InstallSteps.establish(layout.nodeOf(source), links);
    if (steps.isEmpty()) {
      return Optional.empty();
    }
    int segment = schedule.add(source.id(), steps);
    after.forEach(earlier -> schedule.order(earlier, segment));
    Optional.ofNullable(chains.get(links.get(0).targetId()))
        .ifPresent(target -> schedule.order(target.endingWith(Optional.empty()), segment));
    return Optional.of(segment);
  }
}
