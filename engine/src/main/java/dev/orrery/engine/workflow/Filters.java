package dev.orrery.engine.workflow;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The parameters that narrow a workflow to some instances. All that are given must match. */
public final class Filters {
  private static final String TYPES = "type_names";
  private static final String NODES = "node_ids";
  private static final String INSTANCES = "node_instance_ids";

  private Filters() {}

  /** The filters' declarations, in a map that a workflow adds its own to. */
  public static Map<String, Parameter> declared() {
    Map<String, Parameter> declared = new LinkedHashMap<>();
    for (String name : List.of(TYPES, NODES, INSTANCES)) {
      declared.put(name, Parameter.of("list", new Value.Items(List.of())));
    }
    return declared;
  }

  /**
   * The chosen instances, in the topology's order.
   *
   * @throws Refusal if a filter names a node or an instance that does not exist
   */
  public static List<NodeInstance> select(WorkflowContext context) {
    Layout layout = context.layout();
    List<NodeInstance> all = layout.topology().instances();
    Set<String> types = names(context, TYPES);
    Set<String> nodes = names(context, NODES);
    Set<String> instances = names(context, INSTANCES);
    requireKnown(NODES, nodes, layout.plan().nodes().keySet());
    requireKnown(INSTANCES, instances, all.stream().map(NodeInstance::id).toList());
    return all.stream()
        .filter(each -> instances.isEmpty() || instances.contains(each.id()))
        .filter(each -> nodes.isEmpty() || nodes.contains(each.nodeId()))
        .filter(
            each ->
                types.isEmpty()
                    || !Collections.disjoint(types, layout.nodeOf(each).typeHierarchy()))
        .toList();
  }

  private static Set<String> names(WorkflowContext context, String filter) {
    Set<String> names = new LinkedHashSet<>();
    if (context.parameters().get(filter).orElse(Value.none()) instanceof Value.Items given) {
      given.values().forEach(name -> names.add(name.display()));
    }
    return names;
  }

  private static void requireKnown(String filter, Set<String> given, Collection<String> known) {
    Set<String> unknown = new LinkedHashSet<>(given);
    known.forEach(unknown::remove);
    if (!unknown.isEmpty()) {
      String choices = known.stream().limit(20).collect(Collectors.joining(", "));
      throw new Refusal(
          Refusal.Reason.INVALID,
          "%s names %s, which the deployment does not have (it has %s%s)"
              .formatted(
                  filter, String.join(", ", unknown), choices, known.size() > 20 ? ", ..." : ""));
    }
  }
}
