package dev.orrery.app.http.console;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.Dependency;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.view.FieldTable;
import dev.orrery.api.view.SharedViews;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.view.AuditViews;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.app.view.JsonViews;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A scene, with instances counted by node, and one node in detail if the query names it.
 *
 * @param failed the instances whose state is shown as {@code failed}
 */
record DeploymentOverview(
    Orrery engine, DeploymentView view, Set<String> failed, RequestFields query) {
  private static final int MOST_EXECUTIONS = 10;
  private static final int MOST_INSTANCES = 50;
  private static final FieldTable<PropertyWrite> WRITER =
      AuditViews.write()
          .only("position", "time")
          .optional(
              "node_instance_id",
              each -> each.event().activity().operation().map(OperationRef::instanceId))
          .and(AuditViews.write().only("operation", "execution_id", "workflow_id", "requested_by"));

  static DeploymentOverview of(Orrery engine, String id, RequestFields query) {
    DeploymentView view =
        query
            .text("at")
            .map(at -> DeploymentView.of(await(engine.audit(id)).state(HistoryPoints.named(at))))
            .orElseGet(() -> DeploymentView.now(engine, id));
    return new DeploymentOverview(engine, view, view.failed(), query);
  }

  static Value linksOf(String id, List<Dependency> all) {
    return new Value.Items(
        all.stream()
            .filter(link -> link.consumerId().equals(id) || link.producerId().equals(id))
            .<Value>map(JsonViews::of)
            .toList());
  }

  Value json() {
    Map<String, Node> nodes = view.topology().plan().nodes();
    Map<String, List<NodeInstanceInfo>> byNode =
        view.instances().stream().collect(Collectors.groupingBy(NodeInstanceInfo::nodeId));
    return new JsonBuilder()
        .value("deployment", SharedViews.deployment().of(view.deployment()))
        .value("links", linksOf(view.deployment().id(), await(engine.deployments().dependencies())))
        .list(
            "executions",
            view.executions().stream().limit(MOST_EXECUTIONS).toList(),
            JsonViews.execution()::of)
        .list(
            "nodes",
            List.copyOf(nodes.values()),
            node -> outline(node, byNode.getOrDefault(node.id(), List.of())))
        .value("inputs", view.topology().inputs())
        .value("outputs", view.outputs().values())
        .value("capabilities", view.capabilities().values())
        .value(
            "chosen",
            query
                .text("node")
                .map(nodes::get)
                .map(node -> detail(node, byNode.getOrDefault(node.id(), List.of()))))
        .build();
  }

  private String stateOf(NodeInstanceInfo instance) {
    return failed.contains(instance.id()) ? "failed" : instance.state().label();
  }

  private Value outline(Node node, List<NodeInstanceInfo> instances) {
    JsonBuilder states = new JsonBuilder();
    instances.stream()
        .collect(Collectors.groupingBy(this::stateOf, TreeMap::new, Collectors.counting()))
        .forEach((state, count) -> states.value(state, Value.of(count)));
    return new JsonBuilder()
        .text("id", node.id())
        .text("type", node.type())
        .text("container", node.containerId())
        .list(
            "relationships",
            node.relationships().stream()
                .filter(each -> each.kind() != Relationship.Kind.CONTAINED_IN)
                .toList(),
            each ->
                new JsonBuilder().text("type", each.type()).text("target", each.targetId()).build())
        .value("states", states.build())
        .build();
  }

  private Value detail(Node node, List<NodeInstanceInfo> instances) {
    Optional<String> state = query.text("state");
    List<NodeInstanceInfo> listed =
        instances.stream().filter(each -> state.map(stateOf(each)::equals).orElse(true)).toList();
    Optional<NodeInstanceInfo> chosen =
        query
            .text("instance")
            .map(id -> instances.stream().filter(each -> each.id().equals(id)))
            .orElseGet(listed::stream)
            .findFirst();
    JsonBuilder properties = new JsonBuilder();
    node.properties().forEach((name, value) -> properties.value(name, value.asWritten()));
    return new JsonBuilder()
        .text("id", node.id())
        .value("properties", properties.build())
        .number("total", listed.size())
        .list("instances", listed.stream().limit(MOST_INSTANCES).toList(), brief()::of)
        .value("instance", chosen.map(whole()::of))
        .build();
  }

  private FieldTable<NodeInstanceInfo> brief() {
    return SharedViews.instance().only("id").text("state", this::stateOf);
  }

  private FieldTable<NodeInstanceInfo> whole() {
    return brief()
        .and(SharedViews.instance().only("runtime_properties"))
        .value("writers", this::writersOf);
  }

  /** The last write to each runtime property. One pass over the history finds them all. */
  private Value writersOf(NodeInstanceInfo instance) {
    Map<String, Value> values = new HashMap<>();
    Map<String, Value> writers = new LinkedHashMap<>();
    if (!instance.runtimeProperties().entries().isEmpty()) {
      await(engine.audit(instance.deploymentId()))
          .why(
              instance.id(),
              ValuePath.WHOLE,
              write -> {
                if (write.event().row().position() <= view.position()
                    && write.value().orElseThrow() instanceof Value.Dict all) {
                  values.keySet().retainAll(all.entries().keySet());
                  all.entries()
                      .forEach(
                          (name, value) -> {
                            if (!value.equals(values.put(name, value))) {
                              writers.put(
                                  name,
                                  Value.Dict.EMPTY
                                      .with("property", Value.of(name))
                                      .withAll(WRITER.of(write)));
                            }
                          });
                }
              });
    }
    writers.keySet().retainAll(values.keySet());
    return new Value.Items(List.copyOf(writers.values()));
  }
}
