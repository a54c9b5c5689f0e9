package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What instances contain. */
public final class ContainedInstances {
  private ContainedInstances() {}

  /** These instances and all that they contain, however deeply, in the topology's order. */
  public static List<NodeInstance> with(Layout layout, Collection<String> containerIds) {
    Set<String> inside = new HashSet<>(containerIds);
    for (Node node : InstanceOrder.nodes(layout.plan())) {
      for (NodeInstance each : layout.instancesOf(node.id())) {
        if (layout.containerOf(each).filter(parent -> inside.contains(parent.id())).isPresent()) {
          inside.add(each.id());
        }
      }
    }
    return layout.instances().stream().filter(each -> inside.contains(each.id())).toList();
  }
}
