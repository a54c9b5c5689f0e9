package dev.orrery.app.http.cloudify;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Orrery;
import dev.orrery.app.access.Role;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.Route;
import dev.orrery.app.support.Futures;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

record EventRoutes(Orrery engine, CloudifyExecutions runs, TopologyCache directory) {
  private static final int USUAL_SIZE = 10_000;
  private static final int ID_SUFFIX = "_a1b2c3".length();

  private static final FieldTable<CloudifyEvent> EVENT =
      new FieldTable<CloudifyEvent>()
          .time("reported_timestamp", CloudifyEvent::time)
          .time("timestamp", CloudifyEvent::time)
          .text("type", each -> each.type().isPresent() ? "cloudify_event" : "cloudify_log")
          .optional("event_type", CloudifyEvent::type)
          .optional(
              "level",
              each ->
                  Optional.of(each.activity().level().label()).filter(any -> each.type().isEmpty()))
          .optional("logger", each -> Optional.of("ctx").filter(any -> each.type().isEmpty()))
          .text("message", CloudifyEvent::message)
          .text("deployment_id", each -> each.execution().deploymentId())
          .text("blueprint_id", each -> each.execution().blueprintId())
          .text("execution_id", each -> each.execution().id())
          .text("workflow_id", each -> each.execution().workflowId())
          .optional("node_instance_id", each -> each.activity().instanceId())
          .optional(
              "node_name",
              each ->
                  each.activity()
                      .instanceId()
                      .map(id -> id.substring(0, Math.max(0, id.length() - ID_SUFFIX))))
          .optional("operation", each -> each.activity().operation().map(OperationRef::name))
          .optional(
              "source_id",
              each ->
                  each.activity()
                      .operation()
                      .filter(it -> it.relationship().isPresent())
                      .map(OperationRef::instanceId))
          .optional(
              "target_id",
              each ->
                  each.activity()
                      .operation()
                      .flatMap(OperationRef::relationship)
                      .map(OperationRef.Across::targetId))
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
      for (DeploymentSummary each : directory.summaries(request.all("deployment_id"))) {
        String id = each.info().id();
        Futures.find(engine.executions().list(id))
            .ifPresent(all -> await(engine.activities().read(id, CloudifyEvent.into(page, all))));
      }
    }
    return page.response();
  }
}
