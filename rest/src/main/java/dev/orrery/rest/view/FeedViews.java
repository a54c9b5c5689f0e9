package dev.orrery.rest.view;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.audit.Act;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;

/** The feed's events as JSON. Consumers depend on this shape. */
public final class FeedViews {
  private FeedViews() {}

  public static FieldTable<FeedEvent> event() {
    return new FieldTable<FeedEvent>()
        .number("position", FeedEvent::position)
        .time("time", FeedEvent::time)
        .text("kind", each -> each.kind().label())
        .text("type", FeedEvent::type)
        .optional("deployment_id", FeedEvent::deploymentId)
        .optional("execution_id", FeedEvent::executionId)
        .optional("node_instance_id", FeedEvent::instanceId)
        .optional("status", each -> each.status().map(ExecutionStatus::label))
        .text("message", FeedEvent::message)
        .value("act", each -> each.act().map(FeedViews::of).orElseGet(Value::none))
        .value("payload", each -> each.payload().map(ValueJson::parse).orElseGet(Value::none));
  }

  private static Value of(Act act) {
    return new JsonBuilder()
        .text("subject", act.subject().label())
        .text("action", act.action().label())
        .text("id", act.id())
        .text("detail", act.detail())
        .text("requested_by", act.requestedBy())
        .text("reason", act.reason())
        .build();
  }
}
