package dev.orrery.engine.workflow.lifecycle;

import static java.util.stream.Collectors.toSet;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Schedules of one run of steps per instance. Order passes through instances that have none. */
public final class InstanceOrder {
  private InstanceOrder() {}

  /** In the order of {@link #targetsFirst} if that is asked for, and otherwise all at once. */
  public static Schedule of(
      Layout layout,
      Collection<NodeInstance> chosen,
      boolean inOrder,
      Function<NodeInstance, List<Step>> steps) {
    return inOrder ? targetsFirst(layout, chosen, steps) : none(chosen, steps);
  }

  /** Each instance begins when the targets of its relationships have succeeded. */
  public static Schedule targetsFirst(
      Layout layout, Collection<NodeInstance> chosen, Function<NodeInstance, List<Step>> steps) {
    Schedule.Builder schedule = Schedule.builder();
    putTargetsFirst(schedule, layout, add(schedule, chosen, steps));
    return schedule.build();
  }

  /**
   * Orders segments along relationships.
   *
   * @param ends each instance's segment; one that has none gets the end of all that is below it
   */
  public static void putTargetsFirst(
      Schedule.Builder schedule, Layout layout, Map<String, Integer> ends) {
    for (Node node : nodes(layout.plan())) {
      for (NodeInstance source : layout.instancesOf(node.id())) {
        List<Integer> targets =
            joinedByRelationship(
                schedule, source.links(), link -> Optional.ofNullable(ends.get(link.targetId())));
        after(schedule, targets, Optional.ofNullable(ends.get(source.id())))
            .ifPresent(end -> ends.put(source.id(), end));
      }
    }
  }

  /** All instances begin at once. */
  public static Schedule none(
      Collection<NodeInstance> chosen, Function<NodeInstance, List<Step>> steps) {
    Schedule.Builder schedule = Schedule.builder();
    add(schedule, chosen, steps);
    return schedule.build();
  }

  /** The second begins when all of the first has succeeded. Neither has an edge of failure. */
  static Schedule oneAfterTheOther(Schedule first, Schedule second) {
    List<Segment> segments = new ArrayList<>(first.segments());
    int barrier = segments.size();
    segments.add(
        new Segment(
            Optional.empty(), List.of(), IntStream.range(0, barrier).boxed().toList(), List.of()));
    for (Segment each : second.segments()) {
      List<Integer> after =
          each.after().isEmpty()
              ? List.of(barrier)
              : each.after().stream().map(index -> barrier + 1 + index).toList();
      segments.add(new Segment(each.instanceId(), each.steps(), after, List.of()));
    }
    return new Schedule(segments);
  }

  /**
   * The same schedule, for a phase whose failures do not end the execution. A failure that has an
   * edge sets no time limit for the other branches, so one more segment has an edge from each.
   */
  public static Schedule expectingFailures(Schedule schedule) {
    List<Segment> segments = new ArrayList<>(schedule.segments());
    List<Integer> all = IntStream.range(0, segments.size()).boxed().toList();
    segments.add(new Segment(Optional.empty(), List.of(), List.of(), all));
    return new Schedule(segments);
  }

  /**
   * The instances of such a schedule that never began, because one before them failed. Where a
   * failure should not stop the others, a further phase runs these.
   */
  public static List<NodeInstance> heldBack(Layout layout, PhaseResult phase) {
    Set<String> failed =
        phase.failures().stream().map(each -> each.operation().instanceId()).collect(toSet());
    return layout.instances().stream()
        .filter(each -> phase.unfinished().contains(each.id()) && !failed.contains(each.id()))
        .toList();
  }

  /** Adds a segment for each instance that has steps, and returns them by instance id. */
  public static Map<String, Integer> add(
      Schedule.Builder schedule,
      Collection<NodeInstance> chosen,
      Function<NodeInstance, List<Step>> steps) {
    Map<String, Integer> segments = new HashMap<>();
    for (NodeInstance each : chosen) {
      List<Step> own = steps.apply(each);
      if (!own.isEmpty()) {
        segments.put(each.id(), schedule.add(each.id(), own));
      }
    }
    return segments;
  }

  /** Puts an instance's segment, if it has one, after others, and returns the end of them all. */
  static Optional<Integer> after(
      Schedule.Builder schedule, List<Integer> earlier, Optional<Integer> own) {
    own.ifPresent(segment -> earlier.forEach(each -> schedule.order(each, segment)));
    return own.isPresent() || earlier.isEmpty() ? own : Optional.of(schedule.join(earlier));
  }

  /** One segment per relationship, so that sources with the same targets share a barrier. */
  static List<Integer> joinedByRelationship(
      Schedule.Builder schedule, List<Link> links, Function<Link, Optional<Integer>> awaited) {
    Map<Integer, List<Integer>> byRelationship = new TreeMap<>();
    for (Link link : links) {
      Optional<Integer> segment = awaited.apply(link);
      if (segment.isPresent()) {
        byRelationship
            .computeIfAbsent(link.relationship(), any -> new ArrayList<>())
            .add(segment.get());
      }
    }
    return byRelationship.values().stream().map(schedule::join).toList();
  }

  /** The plan's nodes, each after its targets. */
  public static List<Node> nodes(Plan plan) {
    Map<String, Integer> waiting = new HashMap<>();
    Map<String, List<Node>> sources = new HashMap<>();
    List<Node> ordered = new ArrayList<>();
    for (Node node : plan.nodes().values()) {
      waiting.put(node.id(), node.relationships().size());
      for (Relationship relationship : node.relationships()) {
        sources.computeIfAbsent(relationship.targetId(), id -> new ArrayList<>()).add(node);
      }
      if (node.relationships().isEmpty()) {
        ordered.add(node);
      }
    }
    for (int next = 0; next < ordered.size(); next++) {
      for (Node source : sources.getOrDefault(ordered.get(next).id(), List.of())) {
        if (waiting.merge(source.id(), -1, Integer::sum) == 0) {
          ordered.add(source);
        }
      }
    }
    return ordered;
  }
}
