package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Topology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The order in which a rollout treats instances. Each goes in the earliest batch in which its node
 * has room, but not before what it depends on.
 */
public final class Batches {
  /**
   * Instances that are treated together.
   *
   * @param scope the members, and those links of other instances that lead to one. A schedule that
   *     looks only at these takes time in proportion to the batch
   */
  public record Batch(List<NodeInstance> members, Layout scope) {}

  /** One node's allowance, and how much of it the latest batch with its instances has used. */
  private static final class Budget {
    int instances;
    int downThroughout;
    int batch;
    int used;
  }

  private final CurrentInstances instances;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final MaxUnavailable limit;
  private final Map<String, NodeInstance> chosen = new LinkedHashMap<>();
  private final Map<String, Budget> budgets = new HashMap<>();

  /** A chosen instance's batch; for another, the latest batch of all that it depends on. */
  private final Map<String, Integer> levels = new HashMap<>();

  private Batches(
      CurrentInstances instances, Collection<NodeInstance> chosen, MaxUnavailable limit) {
    this.instances = instances;
    this.layout = instances.layout();
    this.pendingWork = new PendingInstanceWork(instances);
    this.limit = limit;
    chosen.forEach(each -> this.chosen.put(each.id(), each));
    for (NodeInstance each : layout.instances()) {
      boolean wanted =
          isChosen(each) || instances.stateOf(each).isLive() || pendingWork.owesInstall(each);
      if (wanted && !isNew(each)) {
        Budget budget = budgetOf(each.nodeId());
        budget.instances++;
        budget.downThroughout += !isChosen(each) && isDown(each) ? 1 : 0;
      }
    }
  }

  /** For instances that take their contents down with them. */
  public static Batches withContents(
      CurrentInstances instances, Collection<NodeInstance> chosen, MaxUnavailable limit) {
    Batches batches = new Batches(instances, chosen, limit);
    batches.place(batches::outermostChosen);
    return batches;
  }

  /** For instances whose contents stay up. */
  public static Batches inPlace(
      CurrentInstances instances, Collection<NodeInstance> chosen, MaxUnavailable limit) {
    Batches batches = new Batches(instances, chosen, limit);
    batches.place(each -> each);
    return batches;
  }

  /** Whether the limit keeps some instances of a node up while others of it are treated. */
  public boolean rolls() {
    return chosen.values().stream().anyMatch(each -> !isNew(each) && isLimited(each.nodeId()));
  }

  public boolean isLimited(String nodeId) {
    return allowed(nodeId) < budgetOf(nodeId).instances;
  }

  /** How many of the node's instances may be down. */
  public int allowed(String nodeId) {
    return limit.of(budgetOf(nodeId).instances);
  }

  /** The instances of each node for which some batch cannot keep to the limit. */
  public Stream<NodeInstance> overLimit() {
    return members().stream()
        .flatMap(
            batch ->
                batch.stream()
                    .filter(each -> !isDown(each))
                    .collect(
                        Collectors.groupingBy(
                            NodeInstance::nodeId, LinkedHashMap::new, Collectors.toList()))
                    .entrySet()
                    .stream())
        .filter(
            node ->
                node.getValue().size() + budgetOf(node.getKey()).downThroughout
                    > allowed(node.getKey()))
        .flatMap(node -> node.getValue().stream());
  }

  CurrentInstances instances() {
    return instances;
  }

  /** Each batch's instances. */
  public List<List<NodeInstance>> members() {
    Map<Integer, List<NodeInstance>> byBatch = new TreeMap<>();
    chosen.values().forEach(each -> listIn(byBatch, levelOf(each.id())).add(each));
    return List.copyOf(byBatch.values());
  }

  public List<Batch> all() {
    Map<Integer, List<NodeInstance>> scopes = new TreeMap<>();
    for (NodeInstance each : layout.instances()) {
      Map<Integer, List<Link>> byLevel = new TreeMap<>();
      each.links().forEach(link -> listIn(byLevel, levelOf(link.targetId())).add(link));
      if (isChosen(each)) {
        byLevel.put(levelOf(each.id()), each.links());
      }
      byLevel.remove(-1);
      byLevel.forEach((level, links) -> listIn(scopes, level).add(InstanceLinks.only(each, links)));
    }
    Topology whole = layout.topology();
    List<Batch> all = new ArrayList<>();
    for (List<NodeInstance> members : members()) {
      List<NodeInstance> scope = listIn(scopes, all.size());
      all.add(
          new Batch(
              members, new Layout(new Topology(whole.plan(), whole.inputs(), scope, Map.of()))));
    }
    return all;
  }

  private void place(UnaryOperator<NodeInstance> leader) {
    Map<String, List<NodeInstance>> units = new HashMap<>();
    Map<String, String> leadingNodes = new HashMap<>();
    for (NodeInstance each : chosen.values()) {
      NodeInstance first = leader.apply(each);
      listIn(units, first.id()).add(each);
      leadingNodes.putIfAbsent(each.nodeId(), first.nodeId());
    }
    for (Node node : targetsFirst(leadingNodes)) {
      layout.instancesOf(node.id()).stream()
          .flatMap(each -> Stream.ofNullable(units.get(each.id())))
          .sorted(Comparator.comparing(unit -> unit.stream().noneMatch(this::isDown)))
          .forEach(this::place);
      passLevelsOn(node);
    }
    // Where containers depend on each other both ways, some levels were not known in time.
    InstanceOrder.nodes(layout.plan()).forEach(this::passLevelsOn);
  }

  /** The nodes, such that a container also comes after the targets of what goes with it. */
  private List<Node> targetsFirst(Map<String, String> leadingNodes) {
    UnaryOperator<String> leader = id -> leadingNodes.getOrDefault(id, id);
    Map<String, List<Node>> waiting = new LinkedHashMap<>();
    InstanceOrder.nodes(layout.plan())
        .forEach(node -> listIn(waiting, leader.apply(node.id())).add(node));
    List<Node> ordered = new ArrayList<>();
    while (!waiting.isEmpty()) {
      String next =
          waiting.keySet().stream()
              .filter(
                  id ->
                      listIn(waiting, id).stream()
                          .flatMap(node -> node.relationships().stream())
                          .map(relationship -> leader.apply(relationship.targetId()))
                          .allMatch(target -> target.equals(id) || !waiting.containsKey(target)))
              .findFirst()
              .orElse(waiting.keySet().iterator().next());
      ordered.addAll(listIn(waiting, next));
      waiting.remove(next);
    }
    return ordered;
  }

  private void place(List<NodeInstance> unit) {
    int earliest = Math.max(0, unit.stream().mapToInt(this::levelBelow).max().orElse(0));
    Map<String, List<NodeInstance>> byNode =
        unit.stream()
            .filter(each -> !isNew(each))
            .collect(Collectors.groupingBy(NodeInstance::nodeId));
    int batch =
        byNode.entrySet().stream()
            .mapToInt(node -> firstBatchWithRoom(node.getKey(), node.getValue()))
            .reduce(earliest, Math::max);
    byNode.forEach(
        (nodeId, own) -> {
          Budget budget = budgetOf(nodeId);
          budget.used = own.size() + (budget.batch == batch ? budget.used : 0);
          budget.batch = batch;
        });
    unit.forEach(each -> levels.put(each.id(), batch));
  }

  /** One that only failed a check may serve yet, so it needs room as any started one does. */
  private int firstBatchWithRoom(String nodeId, List<NodeInstance> own) {
    Budget budget = budgetOf(nodeId);
    boolean fits =
        budget.used == 0
            || own.stream().noneMatch(each -> instances.stateOf(each) == InstanceState.STARTED)
            || budget.downThroughout + budget.used + own.size() <= allowed(nodeId);
    return fits ? budget.batch : budget.batch + 1;
  }

  private void passLevelsOn(Node node) {
    for (NodeInstance each : layout.instancesOf(node.id())) {
      if (!isChosen(each)) {
        levels.put(each.id(), levelBelow(each));
      }
    }
  }

  private int levelBelow(NodeInstance source) {
    return source.links().stream().mapToInt(link -> levelOf(link.targetId())).max().orElse(-1);
  }

  private int levelOf(String instanceId) {
    return levels.getOrDefault(instanceId, -1);
  }

  private NodeInstance outermostChosen(NodeInstance instance) {
    return Stream.iterate(
            Optional.of(instance), Optional::isPresent, each -> each.flatMap(layout::containerOf))
        .map(Optional::orElseThrow)
        .filter(this::isChosen)
        .reduce(instance, (inner, outer) -> outer);
  }

  private boolean isChosen(NodeInstance instance) {
    return chosen.containsKey(instance.id());
  }

  private boolean isNew(NodeInstance instance) {
    return instances.stateOf(instance) == InstanceState.UNINITIALIZED;
  }

  private boolean isDown(NodeInstance instance) {
    return instances.stateOf(instance) != InstanceState.STARTED
        || pendingWork.hasBegun(instance)
        || instances.failedItsCheck(instance);
  }

  private Budget budgetOf(String nodeId) {
    return budgets.computeIfAbsent(nodeId, any -> new Budget());
  }

  private static <K, T> List<T> listIn(Map<K, List<T>> lists, K key) {
    return lists.computeIfAbsent(key, any -> new ArrayList<>());
  }
}
