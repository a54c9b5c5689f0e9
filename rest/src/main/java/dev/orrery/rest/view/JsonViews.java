package dev.orrery.rest.view;

import dev.orrery.api.Activity;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Cluster;
import dev.orrery.api.Dependency;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.OperationRef;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/**
 * The fields of the engine's objects that are not in {@link SharedViews}, under Cloudify's names.
 * The command line prints each table whole, and scripts depend on that.
 */
public final class JsonViews {
  private JsonViews() {}

  public static Value.Dict of(BlueprintInfo blueprint) {
    return new JsonBuilder()
        .text("id", blueprint.id())
        .text("description", blueprint.description())
        .text("main_file_name", blueprint.mainFile())
        .time("created_at", blueprint.createdAt())
        .text("created_by", blueprint.createdBy())
        .build();
  }

  public static Value.Dict of(Dependency link) {
    return new JsonBuilder()
        .text("consumer_id", link.consumerId())
        .text("producer_id", link.producerId())
        .text("kind", link.kind().label())
        .build();
  }

  public static FieldTable<ExecutionInfo> execution() {
    return new FieldTable<ExecutionInfo>()
        .text("id", ExecutionInfo::id)
        .text("workflow_id", ExecutionInfo::workflowId)
        .text("deployment_id", ExecutionInfo::deploymentId)
        .text("blueprint_id", ExecutionInfo::blueprintId)
        .and(status().via(ExecutionInfo::status))
        .text("error", each -> each.error().orElse(""))
        .value("parameters", ExecutionInfo::parameters)
        .time("created_at", ExecutionInfo::createdAt)
        .optionalTime("started_at", ExecutionInfo::startedAt)
        .optionalTime("ended_at", ExecutionInfo::endedAt)
        .text("created_by", ExecutionInfo::createdBy);
  }

  public static FieldTable<ExecutionStatus> status() {
    return new FieldTable<ExecutionStatus>()
        .text("status", ExecutionStatus::label)
        .text(
            "status_display",
            each -> each == ExecutionStatus.TERMINATED ? "completed" : each.label());
  }

  public static Value.Dict of(Cluster.Node node) {
    return new JsonBuilder()
        .text("address", node.address())
        .text("status", node.status())
        .flag("reachable", node.reachable())
        .flag("oldest", node.oldest())
        .flag("self", node.self())
        .list("roles", node.roles(), Value::of)
        .build();
  }

  public static FieldTable<ScheduleInfo> schedule() {
    return new FieldTable<ScheduleInfo>()
        .text("id", ScheduleInfo::id)
        .text("deployment_id", ScheduleInfo::deploymentId)
        .text("workflow_id", each -> each.routine().workflowId())
        .value("parameters", each -> each.routine().parameters())
        .value("rule", each -> of(each.routine().timing()))
        .text("timezone", each -> each.routine().timing().zone().getId())
        .time("since", each -> each.routine().timing().since())
        .optionalTime("until", each -> each.routine().timing().until())
        .number("slip", each -> each.routine().slip().toMinutes())
        .flag("stop_on_fail", each -> each.routine().stopOnFail())
        .flag("enabled", each -> each.routine().enabled())
        .optionalTime("next_occurrence", ScheduleInfo::next)
        .optional("latest_execution", ScheduleInfo::latestExecutionId)
        .optional("problem", ScheduleInfo::problem)
        .time("created_at", ScheduleInfo::createdAt)
        .text("created_by", ScheduleInfo::createdBy);
  }

  /** Times are in seconds. */
  public static FieldTable<ExecutionLimits> limits() {
    return new FieldTable<ExecutionLimits>()
        .value("time_limit", each -> secondsOf(each.timeLimit()))
        .value(
            "task_retries",
            each ->
                each.taskRetries()
                    .<Value>map(count -> Value.of(count.longValue()))
                    .orElse(Value.none()))
        .value("task_retry_interval", each -> secondsOf(each.taskRetryInterval()));
  }

  private static Value secondsOf(Optional<Duration> span) {
    return span.map(
            each ->
                ValueJson.parse(
                    BigDecimal.valueOf(each.toMillis(), 3).stripTrailingZeros().toPlainString()))
        .orElse(Value.none());
  }

  /** What Cloudify calls a schedule's rule. */
  private static Value.Dict of(Timing timing) {
    return new JsonBuilder()
        .text("recurrence", timing.period())
        .number("count", timing.count())
        .list("weekdays", timing.weekdays(), Value::of)
        .text("rrule", timing.rrule())
        .build();
  }

  public static FieldTable<Activity> event() {
    return new FieldTable<Activity>()
        .time("reported_timestamp", Activity::time)
        .text("type", each -> each.isLogLine() ? "cloudify_log" : "cloudify_event")
        .value("event_type", each -> each.isLogLine() ? Value.none() : Value.of(each.type()))
        .text("level", each -> each.level().label())
        .text("deployment_id", Activity::deploymentId)
        .optional("execution_id", Activity::executionId)
        .optional("node_instance_id", Activity::instanceId)
        .optional("operation", each -> each.operation().map(OperationRef::name))
        .optional(
            "source_id",
            each -> across(each).flatMap(any -> each.operation()).map(OperationRef::instanceId))
        .optional("target_id", each -> across(each).map(OperationRef.Across::targetId))
        .text("message", Activity::message);
  }

  static Optional<OperationRef.Across> across(Activity activity) {
    return activity.operation().flatMap(OperationRef::relationship);
  }

  public static Value.Dict of(Diagnostic diagnostic) {
    return new JsonBuilder()
        .text("name", diagnostic.name())
        .number("code", diagnostic.code())
        .text("message", diagnostic.message())
        .text("file", diagnostic.span().map(Span::file))
        .number("line", diagnostic.span().map(Span::line))
        .number("column", diagnostic.span().map(Span::column))
        .text("hint", diagnostic.hint())
        .build();
  }
}
