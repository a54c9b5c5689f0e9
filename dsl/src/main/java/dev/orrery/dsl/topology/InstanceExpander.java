package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the instances of a checked plan, keeping those that exist, and links them. */
final class InstanceExpander {
  /**
   * An instance of a node or of a scaling group, before it has links.
   *
   * @param container the nearest node instance above it
   * @param groups all group instances around it, innermost first; for a group, itself included
   * @param ownGroups how many of those lie below its container
   */
  private record Placed(
      String id,
      int index,
      boolean isGroup,
      Optional<String> container,
      Optional<String> host,
      List<GroupInstance> groups,
      int ownGroups) {
    static final Placed ROOT =
        new Placed(
            ExistingInstances.TOP, 0, true, Optional.empty(), Optional.empty(), List.of(), 0);

    /** Its instance of the group; one and the same answer for all when there is no group. */
    String idOf(Optional<String> group) {
      return group
          .flatMap(name -> groups.stream().filter(each -> each.name().equals(name)).findFirst())
          .map(GroupInstance::id)
          .orElse("");
    }
  }

  private final Plan plan;
  private final ContainmentTree containment;
  private final RelationshipPairing pairings;
  private final ExistingInstances existing;

  /** By node or group. A node's are in the order of their indexes. */
  private final Map<String, List<Placed>> placed = new HashMap<>();

  InstanceExpander(
      Plan plan,
      ContainmentTree containment,
      RelationshipPairing pairings,
      ExistingInstances existing) {
    this.plan = plan;
    this.containment = containment;
    this.pairings = pairings;
    this.existing = existing;
  }

  /**
   * The topology, with its instances in the order of the plan's nodes.
   *
   * @param limits how many of a unit may stay in one parent, and which
   */
  Topology run(
      Value.Dict inputs,
      Function<ContainmentTree.Unit, Resize> limits,
      UnaryOperator<String> newId) {
    List<String> soleTargets = soleTargets();
    Map<String, Integer> scaled = new LinkedHashMap<>();
    for (ContainmentTree.Unit unit : containment.units()) {
      Resize resize = limits.apply(unit);
      place(unit, new RemainingInstances(unit.name(), resize, existing, soleTargets), newId);
      if (unit.count() != plan.scalingOf(unit.name()).orElseThrow().initial()) {
        scaled.put(unit.name(), unit.count());
      }
    }
    List<NodeInstance> instances = new ArrayList<>();
    plan.nodes().values().forEach(node -> link(node, instances));
    return new Topology(plan, inputs, instances, scaled);
  }

  /** The existing instances at which {@code all_to_one} links end. */
  private List<String> soleTargets() {
    Set<String> nodes = new HashSet<>(pairings.targetsOfOne());
    List<String> targets = new ArrayList<>();
    for (NodeInstance instance : existing.topology().map(Topology::instances).orElse(List.of())) {
      if (nodes.remove(instance.nodeId())) {
        targets.add(instance.id());
      }
    }
    return targets;
  }

  /** What stood in a parent that is gone, or in another parent than now, is never looked up. */
  private void place(
      ContainmentTree.Unit unit, RemainingInstances remaining, UnaryOperator<String> newId) {
    List<Placed> instances = new ArrayList<>();
    List<Placed> vacancies = new ArrayList<>();
    for (Placed parent : unit.parent().map(this::instancesOf).orElse(List.of(Placed.ROOT))) {
      List<ExistingInstances.Member> staying =
          remaining.among(
              existing.at(new ExistingInstances.Slot(unit.name(), unit.isGroup(), parent.id())));
      staying.forEach(member -> instances.add(inside(parent, unit, member.id(), member.index())));
      vacancies.addAll(Collections.nCopies(Math.max(0, unit.count() - staying.size()), parent));
    }
    instances.sort(Comparator.comparingInt(Placed::index));
    int index = instances.isEmpty() ? 0 : instances.get(instances.size() - 1).index();
    for (Placed parent : vacancies) {
      instances.add(inside(parent, unit, newId.apply(unit.name()), ++index));
    }
    placed.put(unit.name(), instances);
  }

  private Placed inside(Placed parent, ContainmentTree.Unit unit, String id, int index) {
    Optional<String> container = parent.isGroup() ? parent.container() : Optional.of(parent.id());
    int ownGroups = parent.isGroup() ? parent.ownGroups() : 0;
    if (unit.isGroup()) {
      List<GroupInstance> groups =
          Stream.concat(Stream.of(new GroupInstance(unit.name(), id)), parent.groups().stream())
              .toList();
      return new Placed(id, index, true, container, parent.host(), groups, ownGroups + 1);
    }
    boolean isHost = Objects.requireNonNull(plan.nodes().get(unit.name())).isHost();
    return new Placed(
        id,
        index,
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
    for (Placed source : instancesOf(node.id())) {
      List<Link> links = new ArrayList<>();
      linkers.forEach(linker -> links.addAll(linker.apply(source)));
      instances.add(
          new NodeInstance(
              source.id(),
              node.id(),
              source.index(),
              source.host(),
              links,
              source.groups().subList(0, source.ownGroups())));
    }
  }

  /**
   * What gives a source instance its links for one of its node's relationships. The one target of
   * {@code all_to_one} is that with the lowest index, which no new instance can displace.
   */
  private Function<Placed, List<Link>> linker(Node node, int relationship) {
    Optional<RelationshipPairing.Pairing> pairing = pairings.pairing(node.id(), relationship);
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
