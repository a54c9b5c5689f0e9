package dev.orrery.engine.list;

import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import dev.orrery.api.list.ListedEvent;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Puts events and log lines into Cloudify's words. */
final class CloudifyEvents {
  /** What each event says of its execution. */
  record Origin(String executionId, String workflowId, String blueprintId) {}

  private record Words(String type, String message) {}

  private CloudifyEvents() {}

  /** An activity gives none, one or two. */
  static List<ListedEvent> of(Activity activity, Origin origin, String nodeId, Instant time) {
    List<Words> all =
        activity.isLogLine()
            ? one("", activity.message())
            : activity.level() == LogLevel.DEBUG
                ? List.of()
                : wordsFor(activity, origin.workflowId());
    Optional<OperationRef> operation = activity.operation();
    Optional<OperationRef.Across> across = operation.flatMap(OperationRef::relationship);
    return all.stream()
        .map(
            words ->
                new ListedEvent(
                    time,
                    words.type(),
                    activity.isLogLine() ? activity.level().label() : "",
                    words.message(),
                    activity.deploymentId(),
                    origin.blueprintId(),
                    origin.executionId(),
                    origin.workflowId(),
                    activity.instanceId().orElse(""),
                    nodeId,
                    operation.map(OperationRef::name).orElse(""),
                    across.flatMap(any -> operation).map(OperationRef::instanceId).orElse(""),
                    across.map(OperationRef.Across::targetId).orElse(""),
                    words.type().equals("task_failed") ? activity.message() : ""))
        .toList();
  }

  private static List<Words> wordsFor(Activity event, String workflow) {
    String task = event.operation().map(OperationRef::name).orElse("");
    return switch (event.type()) {
      case "execution-started" ->
          one("workflow_started", "Starting '%s' workflow execution".formatted(workflow));
      case "execution-resumed" ->
          one("workflow_started", "Resuming '%s' workflow execution".formatted(workflow));
      case "execution-ended", "execution-withdrawn" ->
          ending(event, "'%s' workflow execution ".formatted(workflow));
      case "operation-started" ->
          List.of(
              new Words("sending_task", "Sending task '%s'".formatted(task)),
              new Words("task_started", "Task started '%s'".formatted(task)));
      case "operation-succeeded" -> one("task_succeeded", "Task succeeded '%s'".formatted(task));
      case "operation-failed" ->
          one(
              "task_failed",
              "Task failed '%s' -> %s".formatted(task, event.error().orElse(event.message())));
      case "operation-rescheduled",
          "operation-awaiting",
          "operation-abandoned",
          "operation-discarded" ->
          one("task_rescheduled", "Task rescheduled '%s' -> %s".formatted(task, event.message()));
      default ->
          one(
              "workflow_node_event",
              event
                  .state()
                  .map(state -> "Node instance is " + state.label())
                  .orElse(event.message()));
    };
  }

  private static List<Words> ending(Activity event, String subject) {
    return switch (event.level()) {
      case ERROR -> one("workflow_failed", subject + "failed: " + event.error().orElse(""));
      case WARNING -> one("workflow_cancelled", subject + "cancelled");
      default -> one("workflow_succeeded", subject + "succeeded");
    };
  }

  private static List<Words> one(String type, String message) {
    return List.of(new Words(type, message));
  }
}
