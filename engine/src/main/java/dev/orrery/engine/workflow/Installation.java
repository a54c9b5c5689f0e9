package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The schedule that installs some instances, each after the targets of its relationships. */
final class Installation {
  private static final String EARLY = "cloudify.relationships.depends_on_lifecycle_operation";

  private final WorkflowContext context;
  private final Layout layout;
  private final Schedule.Builder schedule = Schedule.builder();
  private final Map<String, Chain> chains = new HashMap<>();

  /**
   * An instance's steps, cut into segments where a source waits for less than all of them.
   *
   * @param segments by the number of steps that are done when each ends
   */
  private record Chain(Sequence sequence, NavigableMap<Integer, Integer> segments) {
    int first() {
      return segments.firstEntry().getValue();
    }

    int endingWith(Optional<String> operation) {
      return operation
          .map(name -> segments.get(sequence.endOf(name)))
          .orElse(segments.lastEntry().getValue());
    }
  }

  private Installation(WorkflowContext context) {
    this.context = context;
    this.layout = context.layout();
  }

  static Schedule of(WorkflowContext context, List<NodeInstance> chosen) {
    Installation installation = new Installation(context);
    Map<String, Set<String>> awaited = installation.awaitedOperationsByNode();
    chosen.forEach(each -> installation.add(each, awaited.getOrDefault(each.nodeId(), Set.of())));
    for (NodeInstance source : context.layout().topology().instances()) {
      if (installation.chains.containsKey(source.id())) {
        installation.order(source);
      } else if (context.stateOf(source.id()).isLive()) {
        installation.establishFrom(source);
      }
    }
    return installation.schedule.build();
  }

  private Map<String, Set<String>> awaitedOperationsByNode() {
    Map<String, Set<String>> awaited = new HashMap<>();
    for (Node node : layout.plan().nodes().values()) {
      for (Relationship relationship : node.relationships()) {
        awaitedOperation(relationship)
            .ifPresent(
                name ->
                    awaited
                        .computeIfAbsent(relationship.targetId(), id -> new TreeSet<>())
                        .add(name));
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
        .map(operation -> Sequence.LIFECYCLE + operation);
  }

  private void add(NodeInstance instance, Set<String> awaited) {
    Sequence sequence =
        Lifecycle.install(layout.nodeOf(instance), instance, context.stateOf(instance.id()));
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

  private void order(NodeInstance source) {
    Map<Integer, List<Integer>> byRelationship = new TreeMap<>();
    for (Link link : source.links()) {
      Chain target = chains.get(link.targetId());
      if (target != null) {
        byRelationship
            .computeIfAbsent(link.relationship(), index -> new ArrayList<>())
            .add(target.endingWith(awaitedOperation(layout.relationship(source, link))));
      }
    }
    int first = Objects.requireNonNull(chains.get(source.id())).first();
    byRelationship.values().forEach(targets -> schedule.order(targets, first));
  }

  /** A source that stays connects to each new target once that has started. */
  private void establishFrom(NodeInstance source) {
    Links.byTarget(source.links())
        .forEach(
            (targetId, links) -> {
              Chain target = chains.get(targetId);
              List<Step> steps =
                  new Sequence(layout.nodeOf(source), Step.OnFailure.RETRY)
                      .relate("establish", links)
                      .steps();
              if (target != null && !target.sequence().steps().isEmpty() && !steps.isEmpty()) {
                schedule.order(
                    target.endingWith(Optional.empty()), schedule.add(source.id(), steps));
              }
            });
  }
}
