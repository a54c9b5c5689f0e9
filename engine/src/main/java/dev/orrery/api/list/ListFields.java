package dev.orrery.api.list;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.audit.Act;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The fields that a list can be filtered and sorted by. They have the names and the texts that the
 * REST API shows.
 */
public final class ListFields<T> {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** {@code keywords} has the id, the display name, the blueprint and the labels, for a search. */
  public static final ListFields<ListedDeployment> DEPLOYMENTS =
      new ListFields<DeploymentInfo>()
          .with("id", DeploymentInfo::id)
          .with("display_name", DeploymentInfo::displayName)
          .with("blueprint_id", DeploymentInfo::blueprintId)
          .with("state", each -> each.state().label())
          .with(
              "installation_status",
              each -> each.state() == DeploymentState.STARTED ? "active" : "inactive")
          .with("created_at", each -> textOf(each.createdAt()))
          .with("updated_at", each -> textOf(each.updatedAt()))
          .with("created_by", DeploymentInfo::createdBy)
          .with("keywords", ListFields::keywordsOf)
          .via(ListedDeployment::info)
          .with("state_display", ListedDeployment::stateDisplay)
          .with("unavailable_instances", each -> String.valueOf(each.health().unavailable()))
          .with("drifted_instances", each -> String.valueOf(each.health().drifted()))
          .with("deployment_status", ListedDeployment::deploymentStatus)
          .with("latest_execution_status", each -> each.summary().latestExecutionStatus());

  public static final ListFields<ListedExecution> EXECUTIONS =
      new ListFields<ExecutionInfo>()
          .with("id", ExecutionInfo::id)
          .with("workflow_id", ExecutionInfo::workflowId)
          .with("deployment_id", ExecutionInfo::deploymentId)
          .with("blueprint_id", ExecutionInfo::blueprintId)
          .with("status", each -> each.status().label())
          .with(
              "status_display",
              each ->
                  each.status() == ExecutionStatus.TERMINATED ? "completed" : each.status().label())
          .with("created_at", each -> textOf(each.createdAt()))
          .with("started_at", each -> each.startedAt().map(ListFields::textOf).orElse(""))
          .with("ended_at", each -> each.endedAt().map(ListFields::textOf).orElse(""))
          .with("created_by", ExecutionInfo::createdBy)
          .via(ListedExecution::execution)
          .with("kind", each -> each.kind().label())
          .with("is_dry_run", each -> String.valueOf(each.kind() == ListedExecution.Kind.DRY_RUN))
          .with("is_system_workflow", each -> String.valueOf(each.bySystem()));

  public static final ListFields<ListedNode> NODES =
      new ListFields<ListedNode>()
          .with("id", ListedNode::id)
          .with("type", ListedNode::type)
          .with("deployment_id", ListedNode::deploymentId)
          .with("blueprint_id", ListedNode::blueprintId)
          .with("created_by", ListedNode::createdBy);

  public static final ListFields<ListedInstance> INSTANCES =
      new ListFields<NodeInstanceInfo>()
          .with("id", NodeInstanceInfo::id)
          .with("node_id", NodeInstanceInfo::nodeId)
          .with("deployment_id", NodeInstanceInfo::deploymentId)
          .with("host_id", each -> each.hostId().orElse(""))
          .with("state", each -> each.state().label())
          .with("is_status_check_ok", each -> String.valueOf(!each.health().isUnavailable()))
          .with("has_configuration_drift", each -> String.valueOf(each.health().hasDrifted()))
          .via(ListedInstance::info)
          .with("created_by", ListedInstance::createdBy);

  public static final ListFields<ListedEvent> EVENTS =
      new ListFields<ListedEvent>()
          .with("timestamp", each -> textOf(each.time()))
          .with("type", ListedEvent::type)
          .with("event_type", ListedEvent::eventType)
          .with("level", ListedEvent::level)
          .with("message", ListedEvent::message)
          .with("deployment_id", ListedEvent::deploymentId)
          .with("blueprint_id", ListedEvent::blueprintId)
          .with("execution_id", ListedEvent::executionId)
          .with("workflow_id", ListedEvent::workflowId)
          .with("node_instance_id", ListedEvent::instanceId)
          .with("node_name", ListedEvent::nodeId)
          .with("operation", ListedEvent::operation)
          .with("source_id", ListedEvent::sourceId)
          .with("target_id", ListedEvent::targetId);

  public static final ListFields<ListedAct> ACTS =
      new ListFields<Act>()
          .with("kind", Act::kind)
          .with("id", Act::id)
          .with("deployment_id", each -> each.deploymentId().orElse(""))
          .with("execution_id", each -> each.subject() == Act.Subject.EXECUTION ? each.id() : "")
          .with("created_at", each -> textOf(each.at()))
          .via(ListedAct::act)
          .with("created_by", ListedAct::user)
          .with("ordinal", each -> ListedAct.textOf(each.position()));

  private final Map<String, Function<T, String>> fields = new LinkedHashMap<>();

  /** A time in UTC, to the millisecond. Such texts sort as their times do. */
  public static String textOf(Instant time) {
    return TIME.format(time);
  }

  private static String keywordsOf(DeploymentInfo deployment) {
    return Stream.concat(
            Stream.of(deployment.id(), deployment.displayName(), deployment.blueprintId()),
            deployment.labels().stream()
                .flatMap(
                    each -> Stream.of(":", ": ").map(mark -> each.key() + mark + each.value())))
        .collect(Collectors.joining("\n"));
  }

  /** These fields, and one more. */
  public ListFields<T> with(String name, Function<T, String> text) {
    ListFields<T> more = new ListFields<>();
    more.fields.putAll(fields);
    more.fields.put(name, text);
    return more;
  }

  /** The same fields, for objects that hold one of this kind. */
  public <W> ListFields<W> via(Function<W, T> part) {
    ListFields<W> whole = new ListFields<>();
    fields.forEach((name, text) -> whole.fields.put(name, text.compose(part)));
    return whole;
  }

  public List<String> names() {
    return List.copyOf(fields.keySet());
  }

  /** In the order of the names. */
  public List<String> textsOf(T item) {
    return fields.values().stream().map(text -> text.apply(item)).toList();
  }
}
