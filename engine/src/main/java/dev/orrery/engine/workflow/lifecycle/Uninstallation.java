package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The schedule that takes some instances down, each after the sources that point at it. */
public final class Uninstallation {
  private Uninstallation() {}

  /** Uninstalls the chosen instances. Sources that stay unlink from them first. */
  public static Schedule of(
      Layout layout, States states, Collection<NodeInstance> chosen, Step.OnFailure onFailure) {
    return of(layout, states, chosen, onFailure, LinkFilter.into(chosen));
  }

  /**
   * Uninstalls the chosen instances, which may be none.
   *
   * @param unlinked which links to unlink, of the sources that are not chosen
   */
  public static Schedule of(
      Layout layout,
      States states,
      Collection<NodeInstance> chosen,
      Step.OnFailure onFailure,
      LinkFilter unlinked) {
    return sourcesFirst(
        layout,
        chosen,
        each ->
            Lifecycle.uninstall(layout.nodeOf(each), each, states.of(each.id()), onFailure).steps(),
        unlinked);
  }

  /**
   * Gives each chosen instance its own treatment, in the order of an uninstall.
   *
   * @param unlinked which links to unlink, of the sources that are not chosen
   */
  public static Schedule sourcesFirst(
      Layout layout,
      Collection<NodeInstance> chosen,
      Function<NodeInstance, List<Step>> treatment,
      LinkFilter unlinked) {
    Schedule.Builder schedule = Schedule.builder();
    Map<String, Integer> segments = new HashMap<>();
    chosen.forEach(each -> segments.put(each.id(), schedule.add(each.id(), treatment.apply(each))));
    Map<String, List<Integer>> awaited = new HashMap<>();
    List<Node> nodes = new ArrayList<>(DependencyOrder.nodes(layout.plan()));
    Collections.reverse(nodes);
    for (Node node : nodes) {
      // One node at a time, so that targets with the same sources share a barrier.
      Map<String, List<Integer>> sourcesByTarget = new LinkedHashMap<>();
      for (NodeInstance source : layout.instancesOf(node.id())) {
        Optional<Integer> own =
            Optional.ofNullable(segments.get(source.id()))
                .or(() -> unlink(schedule, node, source, unlinked.of(source)));
        DependencyOrder.after(schedule, awaited.getOrDefault(source.id(), List.of()), own)
            .ifPresent(
                end -> Links.targets(source).forEach(target -> add(sourcesByTarget, target, end)));
      }
      sourcesByTarget.forEach((target, sources) -> add(awaited, target, schedule.join(sources)));
    }
    return schedule.build();
  }

  /** A source that stays lets go of its targets, and cannot hold them back by failing. */
  private static Optional<Integer> unlink(
      Schedule.Builder schedule, Node node, NodeInstance source, List<Link> links) {
    List<Step> steps =
        new Sequence(node, Step.OnFailure.IGNORE)
            .relate("unlink", Links.lastRelationshipFirst(links))
            .steps();
    return steps.isEmpty() ? Optional.empty() : Optional.of(schedule.add(source.id(), steps));
  }

  private static void add(Map<String, List<Integer>> segments, String instanceId, int segment) {
    segments.computeIfAbsent(instanceId, id -> new ArrayList<>()).add(segment);
  }
}
