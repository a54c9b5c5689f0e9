package dev.orrery.engine.workflow;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The parameters that narrow a workflow to some instances. All that are given must match. */
public final class InstanceFilters {
  private static final String TYPES = "type_names";
  private static final String NODES = "node_ids";
  private static final String INSTANCES = "node_instance_ids";

  private InstanceFilters() {}

  /** The filters' declarations, in a map that a workflow adds its own to. */
  public static Map<String, Parameter> declared() {
    Map<String, Parameter> declared = new LinkedHashMap<>();
    declared.put(TYPES, Parameter.listOf("node_type"));
    declared.put(NODES, Parameter.listOf("node_id"));
    declared.put(INSTANCES, Parameter.listOf("node_instance"));
    return declared;
  }

  /** Throws a {@link Refusal} if a filter names a type, node or instance that is not there. */
  public static void check(WorkflowContext context) {
    Map<String, Node> nodes = context.layout().plan().nodes();
    Set<String> types = new TreeSet<>();
    nodes.values().forEach(node -> types.addAll(node.typeHierarchy()));
    WorkflowParameters parameters = WorkflowParameters.of(context);
    parameters.requireAmong(TYPES, types);
    parameters.requireAmong(NODES, nodes.keySet());
    parameters.requireInstances(INSTANCES);
  }

  /**
   * The chosen instances, in the topology's order.
   *
   * @throws Refusal as {@link #check} does, since the deployment may have changed after that
   */
  public static List<NodeInstance> select(WorkflowContext context) {
    check(context);
    Layout layout = context.layout();
    WorkflowParameters parameters = WorkflowParameters.of(context);
    Set<String> types = parameters.names(TYPES);
    Set<String> nodes = parameters.names(NODES);
    Set<String> instances = parameters.names(INSTANCES);
    return layout.instances().stream()
        .filter(each -> instances.isEmpty() || instances.contains(each.id()))
        .filter(each -> nodes.isEmpty() || nodes.contains(each.nodeId()))
        .filter(
            each ->
                types.isEmpty()
                    || !Collections.disjoint(types, layout.nodeOf(each).typeHierarchy()))
        .toList();
  }
}
