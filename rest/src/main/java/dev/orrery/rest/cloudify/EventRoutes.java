package dev.orrery.rest.cloudify;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Activity;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import dev.orrery.rest.view.JsonViews;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

record EventRoutes(Orrery engine, TopologyCache topologies) {
  private static final int USUAL_SIZE = 10_000;

  List<Route> all() {
    return List.of(Route.of("GET /events", Role.VIEWER, this::list));
  }

  private static FieldTable<CloudifyEvent> table(Function<Activity, Optional<String>> nodeOf) {
    FieldTable<CloudifyEvent> shared = JsonViews.event().via(CloudifyEvent::activity);
    return new FieldTable<CloudifyEvent>()
        .time("reported_timestamp", CloudifyEvent::time)
        .time("timestamp", CloudifyEvent::time)
        .and(shared.only("type"))
        .optional("event_type", CloudifyEvent::type)
        .optional(
            "level",
            each ->
                Optional.of(each.activity().level().label()).filter(any -> each.type().isEmpty()))
        .optional("logger", each -> Optional.of("ctx").filter(any -> each.type().isEmpty()))
        .text("message", CloudifyEvent::message)
        .and(shared.only("deployment_id"))
        .text("blueprint_id", each -> each.execution().blueprintId())
        .and(shared.only("execution_id"))
        .text("workflow_id", each -> each.execution().workflowId())
        .and(shared.only("node_instance_id"))
        .optional("node_name", nodeOf.compose(CloudifyEvent::activity))
        .and(shared.only("operation", "source_id", "target_id"))
        .value("error_causes", EventRoutes::causesOf)
        .alias("@timestamp", "timestamp")
        .alias("node_id", "node_name")
        .alias("message.text", "message");
  }

  private static Value causesOf(CloudifyEvent event) {
    String why = event.activity().message();
    return event.type().equals(Optional.of("task_failed"))
        ? new Value.Items(
            List.of(
                new JsonBuilder()
                    .text("type", "failure")
                    .text("message", why)
                    .text("traceback", why)
                    .build()))
        : Value.none();
  }

  private ApiResponse list(ApiRequest request) {
    // Filled before each read, since filters run on the engine's threads, which must not wait.
    Map<String, UnaryOperator<String>> nodes = new HashMap<>();
    Function<Activity, Optional<String>> nodeOf =
        each -> each.instanceId().map(nodes.computeIfAbsent(each.deploymentId(), this::nodesOf));
    ListPage<CloudifyEvent> page = new ListPage<>(table(nodeOf), request, USUAL_SIZE);
    for (String id : new LinkedHashSet<>(request.all("execution_id"))) {
      Futures.find(engine.executions().get(id))
          .ifPresent(
              it -> {
                nodes.computeIfAbsent(it.deploymentId(), this::nodesOf);
                await(engine.activities().readExecution(id, CloudifyEvent.into(page, List.of(it))));
              });
    }
    if (request.all("execution_id").isEmpty()) {
      for (DeploymentSummary each : topologies.summaries(request.all("deployment_id"))) {
        String id = each.info().id();
        Futures.find(engine.executions().list(id))
            .ifPresent(
                all -> {
                  nodes.put(id, nodesOf(id));
                  await(engine.activities().read(id, CloudifyEvent.into(page, all)));
                });
      }
    }
    return page.response();
  }

  /** Finds an instance's node. Only for one that has been removed is the history read. */
  private UnaryOperator<String> nodesOf(String deploymentId) {
    Audit audit = await(engine.audit(deploymentId));
    Map<String, String> nodes = new HashMap<>();
    topologies.summaries(List.of(deploymentId)).stream()
        .flatMap(each -> topologies.find(each).stream())
        .forEach(it -> it.members().forEach(member -> nodes.put(member.id(), member.nodeId())));
    return instanceId -> {
      if (!nodes.containsKey(instanceId)) {
        nodes.putAll(audit.nodesByInstance());
      }
      return Objects.requireNonNull(nodes.get(instanceId), instanceId);
    };
  }
}
