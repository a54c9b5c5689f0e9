package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Orrery;
import dev.orrery.api.view.FieldTable;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.app.view.JsonViews;
import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

record EventRoutes(Orrery engine, CloudifyExecutions runs, TopologyCache topologies) {
  private static final int USUAL_SIZE = 10_000;
  private static final int ID_SUFFIX = "_a1b2c3".length();

  private static final FieldTable<CloudifyEvent> ACTIVITY =
      JsonViews.event().via(CloudifyEvent::activity);
  private static final FieldTable<CloudifyEvent> EVENT =
      new FieldTable<CloudifyEvent>()
          .time("reported_timestamp", CloudifyEvent::time)
          .time("timestamp", CloudifyEvent::time)
          .and(ACTIVITY.only("type"))
          .optional("event_type", CloudifyEvent::type)
          .optional(
              "level",
              each ->
                  Optional.of(each.activity().level().label()).filter(any -> each.type().isEmpty()))
          .optional("logger", each -> Optional.of("ctx").filter(any -> each.type().isEmpty()))
          .text("message", CloudifyEvent::message)
          .and(ACTIVITY.only("deployment_id"))
          .text("blueprint_id", each -> each.execution().blueprintId())
          .and(ACTIVITY.only("execution_id"))
          .text("workflow_id", each -> each.execution().workflowId())
          .and(ACTIVITY.only("node_instance_id"))
          .optional(
              "node_name",
              each ->
                  each.activity()
                      .instanceId()
                      .map(id -> id.substring(0, Math.max(0, id.length() - ID_SUFFIX))))
          .and(ACTIVITY.only("operation", "source_id", "target_id"))
          .value("error_causes", EventRoutes::causesOf)
          .alias("@timestamp", "timestamp")
          .alias("node_id", "node_name")
          .alias("message.text", "message");

  List<Route> all() {
    return List.of(Route.of("GET /events", Role.VIEWER, this::list));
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
    ListPage<CloudifyEvent> page = new ListPage<>(EVENT, request, USUAL_SIZE);
    for (String id : new LinkedHashSet<>(request.all("execution_id"))) {
      Futures.find(engine.executions().get(id))
          .ifPresent(
              execution ->
                  await(
                      engine
                          .activities()
                          .readExecution(id, CloudifyEvent.into(page, List.of(execution)))));
    }
    if (request.all("execution_id").isEmpty()) {
      for (DeploymentSummary each : topologies.summaries(request.all("deployment_id"))) {
        String id = each.info().id();
        Futures.find(engine.executions().list(id))
            .ifPresent(all -> await(engine.activities().read(id, CloudifyEvent.into(page, all))));
      }
    }
    return page.response();
  }
}
