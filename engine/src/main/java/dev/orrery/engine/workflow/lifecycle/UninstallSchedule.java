package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The schedule that takes some instances down, each after the sources that point at it. */
public final class UninstallSchedule {
  private final CurrentInstances instances;
  private final FailurePolicy policy;
  private final Schedule.Builder schedule = Schedule.builder();
  private final Map<String, Integer> segments = new HashMap<>();

  private UninstallSchedule(CurrentInstances instances, FailurePolicy policy) {
    this.instances = instances;
    this.policy = policy;
  }

  /** Uninstalls the chosen instances. Sources that stay unlink from them first. */
  public static Schedule of(
      CurrentInstances instances, Collection<NodeInstance> chosen, FailurePolicy policy) {
    return of(instances, chosen, policy, LinkFilter.into(chosen));
  }

  /**
   * Uninstalls the chosen instances, which may be none.
   *
   * @param unlinked which links to unlink, of the sources that are not chosen
   */
  public static Schedule of(
      CurrentInstances instances,
      Collection<NodeInstance> chosen,
      FailurePolicy policy,
      LinkFilter unlinked) {
    return sourcesFirst(instances, chosen, policy, UninstallSteps::uninstall, unlinked);
  }

  /**
   * Gives each chosen instance its own treatment, in the order of an uninstall.
   *
   * @param unlinked which links to unlink, of the sources that are not chosen
   */
  public static Schedule sourcesFirst(
      CurrentInstances instances,
      Collection<NodeInstance> chosen,
      FailurePolicy policy,
      Function<UninstallSteps, List<Step>> treatment,
      LinkFilter unlinked) {
    return within(instances.layout(), instances, chosen, policy, treatment, unlinked);
  }

  /** The same, with regard only to the instances and links of a batch's scope. */
  static Schedule within(
      Layout scope,
      CurrentInstances instances,
      Collection<NodeInstance> chosen,
      FailurePolicy policy,
      Function<UninstallSteps, List<Step>> treatment,
      LinkFilter unlinked) {
    UninstallSchedule uninstallation = new UninstallSchedule(instances, policy);
    uninstallation.addAll(scope, chosen, treatment);
    uninstallation.order(scope, unlinked);
    return uninstallation.schedule.build();
  }

  /** What uninstalls one instance, with no regard to any other. */
  public static List<Step> stepsOf(
      CurrentInstances instances, NodeInstance instance, FailurePolicy policy) {
    return new UninstallSteps(instances, instance, policy, false).uninstall();
  }

  private void addAll(
      Layout scope,
      Collection<NodeInstance> chosen,
      Function<UninstallSteps, List<Step>> treatment) {
    Map<String, List<Step>> alone = new HashMap<>();
    for (NodeInstance each : chosen) {
      alone.put(each.id(), treatment.apply(new UninstallSteps(instances, each, policy, false)));
    }
    List<Runnable> endings = new ArrayList<>();
    for (NodeInstance each : chosen) {
      List<Step> own = Objects.requireNonNull(alone.get(each.id()));
      Optional<String> container = outermostDeletedContainer(each, alone);
      List<Step> steps =
          container
              .map(any -> treatment.apply(new UninstallSteps(instances, each, policy, true)))
              .orElse(own);
      if (steps.equals(own)) {
        segments.put(each.id(), schedule.add(each.id(), own));
      } else {
        // Its delete may fail unheeded, so it counts as deleted only once the container is.
        List<Step> before = new ArrayList<>(steps);
        Step state = before.remove(before.size() - 1);
        before.remove(CurrentInstances.UP_TO_DATE);
        segments.put(each.id(), schedule.add(each.id(), before));
        endings.add(() -> endAfter(container.orElseThrow(), each, state));
      }
    }
    endings.forEach(Runnable::run);
    Stream<NodeInstance> targets =
        chosen.stream()
            .flatMap(each -> InstanceLinks.targets(each).stream())
            .map(instances.layout()::instance);
    forgetDriftOfLinks(
        Stream.concat(scope.instances().stream(), targets)
            .map(NodeInstance::id)
            .distinct()
            .toList(),
        alone);
  }

  /** Drift in a relationship goes with either end, whichever has noted it. */
  private void forgetDriftOfLinks(List<String> neighbours, Map<String, List<Step>> treatments) {
    for (String id : neighbours) {
      Value.Dict noted = instances.systemProperties().apply(id);
      if (noted.truthy() && !treatments.containsKey(id)) {
        Set<String> going = StoredVerdicts.driftedEnds(noted);
        going.removeIf(
            end ->
                !treatments.getOrDefault(end, List.of()).contains(Step.set(InstanceState.DELETED)));
        if (!going.isEmpty()) {
          int note = schedule.add(id, List.of(StoredVerdicts.unlinkedFrom(noted, going)));
          going.forEach(end -> schedule.order(Objects.requireNonNull(segments.get(end)), note));
        }
      }
    }
  }

  /** A cancel stops a state that begins a segment, but not one that follows a note. */
  private void endAfter(String containerId, NodeInstance content, Step state) {
    schedule.order(
        Objects.requireNonNull(segments.get(containerId)),
        schedule.add(content.id(), List.of(CurrentInstances.UP_TO_DATE, state)));
  }

  private Optional<String> outermostDeletedContainer(
      NodeInstance instance, Map<String, List<Step>> steps) {
    Layout layout = instances.layout();
    return Stream.iterate(
            layout.containerOf(instance),
            Optional::isPresent,
            each -> each.flatMap(layout::containerOf))
        .map(container -> container.orElseThrow().id())
        .filter(
            id -> steps.getOrDefault(id, List.of()).stream().anyMatch(UninstallSchedule::isDelete))
        .reduce((inner, outer) -> outer);
  }

  private static boolean isDelete(Step step) {
    return step instanceof Step.RunOperation operation
        && operation.name().equals(UninstallSteps.DELETE);
  }

  private void order(Layout layout, LinkFilter unlinked) {
    Map<String, List<Integer>> awaited = new HashMap<>();
    List<Node> nodes = new ArrayList<>(InstanceOrder.nodes(layout.plan()));
    Collections.reverse(nodes);
    for (Node node : nodes) {
      // One node at a time, so that targets with the same sources share a barrier.
      Map<String, List<Integer>> sourcesByTarget = new LinkedHashMap<>();
      for (NodeInstance source : layout.instancesOf(node.id())) {
        Optional<Integer> own =
            Optional.ofNullable(segments.get(source.id()))
                .or(() -> unlink(source, unlinked.of(source)));
        List<String> targets = InstanceLinks.targets(source);
        InstanceOrder.after(schedule, awaited.getOrDefault(source.id(), List.of()), own)
            .ifPresent(end -> targets.forEach(target -> add(sourcesByTarget, target, end)));
      }
      sourcesByTarget.forEach((target, sources) -> add(awaited, target, schedule.join(sources)));
    }
  }

  /** A source that stays lets go of its targets, and cannot hold them back by failing. */
  private Optional<Integer> unlink(NodeInstance source, List<Link> links) {
    List<Step> steps = UninstallSteps.unlink(instances, source, links, Step.OnFailure.IGNORE);
    return steps.isEmpty() ? Optional.empty() : Optional.of(schedule.add(source.id(), steps));
  }

  private static void add(Map<String, List<Integer>> segments, String instanceId, int segment) {
    segments.computeIfAbsent(instanceId, id -> new ArrayList<>()).add(segment);
  }
}
