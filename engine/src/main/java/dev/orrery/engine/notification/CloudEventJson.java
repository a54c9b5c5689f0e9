package dev.orrery.engine.notification;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Label;
import dev.orrery.api.list.ListFields;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** A notification as a CloudEvent. Receivers depend on this shape. */
final class CloudEventJson {
  static final String MEDIA_TYPE = "application/cloudevents+json; charset=utf-8";

  private CloudEventJson() {}

  static String of(Notification notification) {
    return ValueJson.write(
        Value.Dict.EMPTY
            .with("specversion", Value.of("1.0"))
            .with("id", Value.of(notification.id()))
            .with("source", Value.of("/orrery"))
            .with("type", Value.of("dev.orrery." + notification.type().label()))
            .with("subject", Value.of(notification.execution().deploymentId()))
            .with("time", Value.of(ListFields.textOf(notification.time())))
            .with(
                "sequence",
                Value.of(StringUtils.leftPad(String.valueOf(notification.position()), 19, '0')))
            .with("datacontenttype", Value.of("application/json"))
            .with("data", dataOf(notification)));
  }

  private static Value dataOf(Notification notification) {
    ExecutionInfo execution = notification.execution();
    Value.Dict data =
        Value.Dict.EMPTY
            .with("deployment_id", Value.of(execution.deploymentId()))
            .with("blueprint_id", Value.of(execution.blueprintId()))
            .with(
                "labels",
                Value.Items.of(notification.labels().stream().map(CloudEventJson::labelOf)))
            .with("execution_id", Value.of(execution.id()))
            .with("workflow_id", Value.of(execution.workflowId()))
            .with("created_by", Value.of(execution.createdBy()));
    return notification
        .verdicts()
        .map(
            verdicts ->
                data.with("before", Value.of(verdicts.before()))
                    .with("after", Value.of(verdicts.after()))
                    .with("instances", Value.Items.texts(verdicts.instances().stream())))
        .orElseGet(
            () ->
                data.with("status", Value.of(execution.status().label()))
                    .with("resumed", Value.of(notification.resumed()))
                    .with("error", orNull(execution.error()))
                    .with("caused_by", orNull(execution.causedBy()))
                    .with("started_at", orNull(execution.startedAt().map(ListFields::textOf)))
                    .with("ended_at", orNull(execution.endedAt().map(ListFields::textOf))));
  }

  private static Value labelOf(Label label) {
    return Value.Dict.EMPTY
        .with("key", Value.of(label.key()))
        .with("value", Value.of(label.value()));
  }

  private static Value orNull(Optional<String> text) {
    return text.map(Value::of).orElseGet(Value::none);
  }
}
