package dev.orrery.app.view;

import dev.orrery.api.Activity;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Cluster;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Label;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.OperationRef;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.value.Value;
import java.util.Optional;

/** The engine's objects as JSON, under Cloudify's field names. Scripts depend on these shapes. */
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

  public static Value.Dict of(DeploymentInfo deployment) {
    boolean active = deployment.state() == DeploymentState.STARTED;
    return new JsonBuilder()
        .text("id", deployment.id())
        .text("blueprint_id", deployment.blueprintId())
        .text("display_name", deployment.displayName())
        .list("labels", deployment.labels(), JsonViews::of)
        .text("state", deployment.state().label())
        .text("installation_status", active ? "active" : "inactive")
        .time("created_at", deployment.createdAt())
        .time("updated_at", deployment.updatedAt())
        .text("created_by", deployment.createdBy())
        .build();
  }

  public static Value.Dict of(Label label) {
    return new JsonBuilder().text("key", label.key()).text("value", label.value()).build();
  }

  public static Value.Dict of(Dependency link) {
    return new JsonBuilder()
        .text("consumer_id", link.consumerId())
        .text("producer_id", link.producerId())
        .text("kind", link.kind().label())
        .build();
  }

  public static Value.Dict of(ExecutionInfo execution) {
    String status = execution.status().label();
    boolean completed = execution.status() == ExecutionStatus.TERMINATED;
    return new JsonBuilder()
        .text("id", execution.id())
        .text("workflow_id", execution.workflowId())
        .text("deployment_id", execution.deploymentId())
        .text("blueprint_id", execution.blueprintId())
        .text("status", status)
        .text("status_display", completed ? "completed" : status)
        .text("error", execution.error().orElse(""))
        .value("parameters", execution.parameters())
        .time("created_at", execution.createdAt())
        .time("started_at", execution.startedAt())
        .time("ended_at", execution.endedAt())
        .text("created_by", execution.createdBy())
        .build();
  }

  public static Value.Dict of(NodeInstanceInfo instance) {
    return new JsonBuilder()
        .text("id", instance.id())
        .text("node_id", instance.nodeId())
        .text("deployment_id", instance.deploymentId())
        .text("state", instance.state().label())
        .text("host_id", instance.hostId())
        .number("index", instance.index())
        .number("version", instance.version())
        .value("runtime_properties", instance.runtimeProperties())
        .value("system_properties", instance.systemProperties())
        .list("relationships", instance.relationships(), JsonViews::of)
        .build();
  }

  public static Value.Dict of(NodeInstanceInfo.Target target) {
    return new JsonBuilder()
        .text("type", target.type())
        .text("target_name", target.targetNodeId())
        .text("target_id", target.targetId())
        .build();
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

  public static Value.Dict of(SecretInfo secret) {
    return new JsonBuilder()
        .text("key", secret.key())
        .flag("is_hidden_value", secret.hidden())
        .time("created_at", secret.createdAt())
        .time("updated_at", secret.updatedAt())
        .text("created_by", secret.createdBy())
        .build();
  }

  public static Value.Dict of(ScheduleInfo schedule) {
    Routine routine = schedule.routine();
    return new JsonBuilder()
        .text("id", schedule.id())
        .text("deployment_id", schedule.deploymentId())
        .text("workflow_id", routine.workflowId())
        .value("parameters", routine.parameters())
        .value("rule", of(routine.timing()))
        .text("timezone", routine.timing().zone().getId())
        .time("since", routine.timing().since())
        .time("until", routine.timing().until())
        .number("slip", routine.slip().toMinutes())
        .flag("stop_on_fail", routine.stopOnFail())
        .flag("enabled", routine.enabled())
        .time("next_occurrence", schedule.next())
        .text("latest_execution", schedule.latestExecutionId())
        .text("problem", schedule.problem())
        .time("created_at", schedule.createdAt())
        .text("created_by", schedule.createdBy())
        .build();
  }

  /** What Cloudify calls a schedule's rule. */
  public static Value.Dict of(Timing timing) {
    return new JsonBuilder()
        .text("recurrence", timing.period())
        .number("count", timing.count())
        .list("weekdays", timing.weekdays(), Value::of)
        .text("rrule", timing.rrule())
        .build();
  }

  public static Value.Dict of(Activity activity) {
    Optional<OperationRef> operation = activity.operation();
    Optional<OperationRef.Across> across = operation.flatMap(OperationRef::relationship);
    return new JsonBuilder()
        .time("reported_timestamp", activity.time())
        .text("type", activity.isLogLine() ? "cloudify_log" : "cloudify_event")
        .text("event_type", Optional.of(activity.type()).filter(type -> !activity.isLogLine()))
        .text("level", activity.level().label())
        .text("deployment_id", activity.deploymentId())
        .text("execution_id", activity.executionId())
        .text("node_instance_id", activity.instanceId())
        .text("operation", operation.map(OperationRef::name))
        .text("source_id", across.flatMap(any -> operation).map(OperationRef::instanceId))
        .text("target_id", across.map(OperationRef.Across::targetId))
        .text("message", activity.message())
        .build();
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
