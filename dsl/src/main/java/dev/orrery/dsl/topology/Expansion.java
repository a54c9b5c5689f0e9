package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the instances of a checked plan, and links them. */
final class Expansion {
  /**
   * An instance of a node or of a scaling group, before it has links.
   *
   * @param container the nearest node instance above it
   * @param groups all group instances around it, innermost first; for a group, itself included
   * @param ownGroups how many of those lie below its container
   */
  private record Placed(
      String id,
      boolean isGroup,
      Optional<String> container,
      Optional<String> host,
      List<GroupInstance> groups,
      int ownGroups) {
    static final Placed ROOT =
        new Placed("", true, Optional.empty(), Optional.empty(), List.of(), 0);

    /** Its instance of the group; one and the same answer for all when there is no group. */
    String idOf(Optional<String> group) {
      return group
          .flatMap(name -> groups.stream().filter(each -> each.name().equals(name)).findFirst())
          .map(GroupInstance::id)
          .orElse("");
    }
  }

  private final Plan plan;
  private final Connections connections;
  private final Map<String, List<Placed>> placed = new HashMap<>();

  private Expansion(Plan plan, Connections connections) {
    this.plan = plan;
    this.connections = connections;
  }

  /** The instances, in the order of the plan's nodes. */
  static List<NodeInstance> run(
      Plan plan, Containment containment, Connections connections, UnaryOperator<String> newId) {
    Expansion expansion = new Expansion(plan, connections);
    containment.units().forEach(unit -> expansion.place(unit, newId));
    List<NodeInstance> instances = new ArrayList<>();
    plan.nodes().values().forEach(node -> expansion.link(node, instances));
    return instances;
  }

  private void place(Containment.Unit unit, UnaryOperator<String> newId) {
    List<Placed> instances = new ArrayList<>();
    for (Placed parent : unit.parent().map(this::instancesOf).orElse(List.of(Placed.ROOT))) {
      for (int i = 0; i < unit.count(); i++) {
        instances.add(inside(parent, unit, newId.apply(unit.name())));
      }
    }
    placed.put(unit.name(), instances);
  }

  private Placed inside(Placed parent, Containment.Unit unit, String id) {
    Optional<String> container = parent.isGroup() ? parent.container() : Optional.of(parent.id());
    int ownGroups = parent.isGroup() ? parent.ownGroups() : 0;
    if (unit.isGroup()) {
      List<GroupInstance> groups =
          Stream.concat(Stream.of(new GroupInstance(unit.name(), id)), parent.groups().stream())
              .toList();
      return new Placed(id, true, container, parent.host(), groups, ownGroups + 1);
    }
    boolean isHost = Objects.requireNonNull(plan.nodes().get(unit.name())).isHost();
    return new Placed(
        id,
        false,
        container,
        parent.host().or(() -> isHost ? Optional.of(id) : Optional.empty()),
        parent.groups(),
        ownGroups);
  }

  private void link(Node node, List<NodeInstance> instances) {
    List<Function<Placed, List<Link>>> linkers =
        IntStream.range(0, node.relationships().size())
            .mapToObj(index -> linker(node, index))
            .toList();
    int index = 0;
    for (Placed source : instancesOf(node.id())) {
      List<Link> links = new ArrayList<>();
      linkers.forEach(linker -> links.addAll(linker.apply(source)));
      instances.add(
          new NodeInstance(
              source.id(),
              node.id(),
              ++index,
              source.host(),
              links,
              source.groups().subList(0, source.ownGroups())));
    }
  }

  /** What gives a source instance its links for one of its node's relationships. */
  private Function<Placed, List<Link>> linker(Node node, int relationship) {
    Optional<Connections.Pairing> pairing = connections.pairing(node.id(), relationship);
    if (pairing.isEmpty()) {
      return source -> List.of(new Link(relationship, source.container().orElseThrow()));
    }
    Optional<String> within = pairing.get().within();
    List<Placed> targets = instancesOf(node.relationships().get(relationship).targetId());
    Map<String, List<Link>> byGroup = new HashMap<>();
    for (Placed target :
        pairing.get().toOne() && !targets.isEmpty() ? targets.subList(0, 1) : targets) {
      byGroup
          .computeIfAbsent(target.idOf(within), group -> new ArrayList<>())
          .add(new Link(relationship, target.id()));
    }
    return source -> byGroup.getOrDefault(source.idOf(within), List.of());
  }

  private List<Placed> instancesOf(String name) {
    return placed.getOrDefault(name, List.of());
  }
}
