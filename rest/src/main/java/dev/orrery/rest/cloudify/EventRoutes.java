package dev.orrery.rest.cloudify;

import dev.orrery.api.Orrery;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListedEvent;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

record EventRoutes(Orrery engine) {
  private static final int USUAL_SIZE = 10_000;

  List<Route> all() {
    FieldTable<ListedEvent> table = table();
    ListSource<ListedEvent> listed = ListSource.of(ListFields.EVENTS, engine.lists()::events);
    return List.of(
        Route.of(
            "GET /events",
            Role.VIEWER,
            request -> new ListPage<>(table, request, USUAL_SIZE).answer(listed)));
  }

  private static FieldTable<ListedEvent> table() {
    return new FieldTable<ListedEvent>()
        .time("reported_timestamp", ListedEvent::time)
        .time("timestamp", ListedEvent::time)
        .text("type", ListedEvent::type)
        .optional("event_type", unlessEmpty(ListedEvent::eventType))
        .optional("level", unlessEmpty(ListedEvent::level))
        .optional("logger", each -> Optional.of("ctx").filter(any -> each.eventType().isEmpty()))
        .text("message", ListedEvent::message)
        .text("deployment_id", ListedEvent::deploymentId)
        .text("blueprint_id", ListedEvent::blueprintId)
        .text("execution_id", ListedEvent::executionId)
        .text("workflow_id", ListedEvent::workflowId)
        .optional("node_instance_id", unlessEmpty(ListedEvent::instanceId))
        .optional("node_name", unlessEmpty(ListedEvent::nodeId))
        .optional("operation", unlessEmpty(ListedEvent::operation))
        .optional("source_id", unlessEmpty(ListedEvent::sourceId))
        .optional("target_id", unlessEmpty(ListedEvent::targetId))
        .value("error_causes", EventRoutes::causesOf)
        .alias("reported_timestamp", "timestamp")
        .alias("@timestamp", "timestamp")
        .alias("node_id", "node_name")
        .alias("message.text", "message");
  }

  private static Function<ListedEvent, Optional<String>> unlessEmpty(
      Function<ListedEvent, String> field) {
    return each -> Optional.of(field.apply(each)).filter(text -> !text.isEmpty());
  }

  private static Value causesOf(ListedEvent event) {
    String why = event.failure();
    return why.isEmpty()
        ? Value.none()
        : new Value.Items(
            List.of(
                new JsonBuilder()
                    .text("type", "failure")
                    .text("message", why)
                    .text("traceback", why)
                    .build()));
  }
}
