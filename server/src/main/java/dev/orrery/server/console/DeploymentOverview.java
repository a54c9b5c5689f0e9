package dev.orrery.server.console;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentHealth;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InstanceHealth;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.PropertyWrite;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.plan.Relationship.Kind;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.view.AuditViews;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import dev.orrery.rest.view.SharedViews;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A deployment as it is or as it was, with its instances counted by node, and one node in detail if
 * the query names it.
 *
 * @param executions newest first; of the past, only the latest, as that stood then
 * @param failed the instances at which the latest execution failed, which are shown as {@code
 *     failed}
 */
record DeploymentOverview(
    Orrery engine,
    Snapshot snapshot,
    List<ExecutionInfo> executions,
    Set<String> failed,
    RequestFields query) {
  private static final int MOST_EXECUTIONS = 10;
  private static final int MOST_INSTANCES = 50;
  private static final FieldTable<Relationship> RELATIONSHIP =
      new FieldTable<Relationship>()
          .text("type", Relationship::type)
          .text("target", Relationship::targetId);
  private static final FieldTable<PropertyWrite> WRITER =
      AuditViews.write()
          .only("position", "time")
          .optional(
              "node_instance_id",
              each -> each.event().activity().operation().map(OperationRef::instanceId))
          .and(AuditViews.write().only("operation", "execution_id", "workflow_id", "requested_by"));

  static Value of(Orrery engine, String id, RequestFields query) {
    Optional<Snapshot> past =
        query.text("at").map(at -> await(engine.audit(id)).state(HistoryPoints.named(at)));
    List<ExecutionInfo> executions =
        new ArrayList<>(
            past.isPresent()
                ? past.get().execution().stream().toList()
                : await(engine.executions().list(id)));
    Collections.reverse(executions);
    Snapshot snapshot = past.orElseGet(() -> present(engine.deployments(), id, executions));
    Set<String> failed =
        snapshot.execution().stream()
            .flatMap(each -> each.failures().stream())
            .map(failure -> failure.operation().instanceId())
            .collect(Collectors.toSet());
    return new DeploymentOverview(engine, snapshot, executions, failed, query).json();
  }

  /** Unlike an audit's latest state, it needs no replay of the whole history. */
  private static Snapshot present(Deployments all, String id, List<ExecutionInfo> newestFirst) {
    return new Snapshot(
        Long.MAX_VALUE,
        Instant.now(),
        await(all.get(id)),
        newestFirst.stream().filter(each -> each.startedAt().isPresent()).findFirst(),
        await(all.topology(id)),
        await(all.instances(id)),
        await(all.outputs(id)),
        await(all.capabilities(id)));
  }

  static Value linksOf(String id, List<Dependency> all) {
    Predicate<Dependency> own =
        link -> link.consumerId().equals(id) || link.producerId().equals(id);
    return JsonBuilder.items(all.stream().filter(own).toList(), JsonViews::of);
  }

  private Value json() {
    String id = snapshot.deployment().id();
    Map<String, Node> nodes = snapshot.topology().plan().nodes();
    Map<String, List<NodeInstanceInfo>> byNode =
        snapshot.instances().stream().collect(Collectors.groupingBy(NodeInstanceInfo::nodeId));
    Function<Node, List<NodeInstanceInfo>> instances =
        it -> byNode.getOrDefault(it.id(), List.of());
    List<ExecutionInfo> latest = executions.stream().limit(MOST_EXECUTIONS).toList();
    Optional<Node> chosen = query.text("node").map(nodes::get);
    return new JsonBuilder()
        .value("deployment", heading())
        .value("links", linksOf(id, await(engine.deployments().dependencies())))
        .list("executions", latest, JsonViews.execution()::of)
        .list("nodes", List.copyOf(nodes.values()), node -> outline(node, instances.apply(node)))
        .value("inputs", snapshot.topology().inputs())
        .value("outputs", snapshot.outputs().values())
        .value("capabilities", snapshot.capabilities().values())
        .value("chosen", chosen.map(node -> detail(node, instances.apply(node))))
        .build();
  }

  private Value heading() {
    DeploymentHealth health = DeploymentHealth.of(snapshot.instances());
    return SharedViews.deployment()
        .text("state_display", each -> health.display(each.state()))
        .number("unavailable_instances", any -> health.unavailable())
        .number("drifted_instances", any -> health.drifted())
        .of(snapshot.deployment());
  }

  /** Of a started instance, a bad verdict says more than its state. */
  private String stateOf(NodeInstanceInfo instance) {
    InstanceHealth health = instance.health();
    boolean started = instance.state() == InstanceState.STARTED;
    if (started && health.isUnavailable()) {
      return "unavailable";
    }
    if (failed.contains(instance.id())) {
      return "failed";
    }
    return started && health.hasDrifted() ? "drifted" : instance.state().label();
  }

  private Value outline(Node node, List<NodeInstanceInfo> instances) {
    JsonBuilder states = new JsonBuilder();
    instances.stream()
        .collect(Collectors.groupingBy(this::stateOf, TreeMap::new, Collectors.counting()))
        .forEach((state, count) -> states.value(state, Value.of(count)));
    List<Relationship> drawn =
        node.relationships().stream().filter(it -> it.kind() != Kind.CONTAINED_IN).toList();
    return new JsonBuilder()
        .text("id", node.id())
        .text("type", node.type())
        .text("container", node.containerId())
        .list("relationships", drawn, RELATIONSHIP::of)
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
    Consumer<PropertyWrite> reader =
        write -> {
          if (write.event().row().position() <= snapshot.position()
              && write.value().orElseThrow() instanceof Value.Dict all) {
            values.keySet().retainAll(all.entries().keySet());
            for (var entry : all.entries().entrySet()) {
              if (!entry.getValue().equals(values.put(entry.getKey(), entry.getValue()))) {
                Value.Dict named = Value.Dict.EMPTY.with("property", Value.of(entry.getKey()));
                writers.put(entry.getKey(), named.withAll(WRITER.of(write)));
              }
            }
          }
        };
    if (instance.runtimeProperties().truthy()) {
      await(engine.audit(instance.deploymentId())).why(instance.id(), ValuePath.WHOLE, reader);
    }
    writers.keySet().retainAll(values.keySet());
    return new Value.Items(List.copyOf(writers.values()));
  }
}
