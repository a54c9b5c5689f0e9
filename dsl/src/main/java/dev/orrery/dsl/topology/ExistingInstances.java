package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The tree of node and group instances that an expansion starts from. */
public final class ExistingInstances {
  /** Stands for the parent of what nothing holds. */
  static final String TOP = "";

  /** No instances: where a new deployment starts. */
  public static final ExistingInstances NOTHING = new ExistingInstances(Optional.empty());

  /**
   * An instance of a node or of a scaling group.
   *
   * @param index a node instance's own; 0 for a group's
   */
  record Member(String id, int index, Slot slot) {}

  /** Where the instances of one node or group stand side by side. */
  record Slot(String name, boolean isGroup, String parentId) {}

  private final Optional<Topology> topology;
  private final Map<String, Member> members = new LinkedHashMap<>();
  private final Map<Slot, List<Member>> slots = new HashMap<>();

  private ExistingInstances(Optional<Topology> topology) {
    this.topology = topology;
  }

  public static ExistingInstances in(Layout layout) {
    ExistingInstances existing = new ExistingInstances(Optional.of(layout.topology()));
    for (NodeInstance instance : layout.topology().instances()) {
      String parentId = layout.containerOf(instance).map(NodeInstance::id).orElse(TOP);
      for (int i = instance.scalingGroups().size() - 1; i >= 0; i--) {
        GroupInstance group = instance.scalingGroups().get(i);
        existing.add(new Member(group.id(), 0, new Slot(group.name(), true, parentId)));
        parentId = group.id();
      }
      existing.add(
          new Member(
              instance.id(), instance.index(), new Slot(instance.nodeId(), false, parentId)));
    }
    return existing;
  }

  private void add(Member member) {
    if (members.putIfAbsent(member.id(), member) == null) {
      slots.computeIfAbsent(member.slot(), slot -> new ArrayList<>()).add(member);
    }
  }

  Optional<Topology> topology() {
    return topology;
  }

  /** Oldest first. */
  List<Member> at(Slot slot) {
    return slots.getOrDefault(slot, List.of());
  }

  /** The instance of the named node or group that is this one, or holds it. */
  Optional<String> holder(String id, String name) {
    Member member = members.get(id);
    while (member != null && !member.slot().name().equals(name)) {
      member = members.get(member.slot().parentId());
    }
    return Optional.ofNullable(member).map(Member::id);
  }

  /** The holder of that name, by the id of all that have one. */
  public Map<String, String> holders(String name) {
    Map<String, String> holders = new LinkedHashMap<>();
    members.keySet().forEach(id -> holder(id, name).ifPresent(found -> holders.put(id, found)));
    return holders;
  }
}
