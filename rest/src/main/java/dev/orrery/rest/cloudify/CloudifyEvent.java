package dev.orrery.rest.cloudify;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * An event or a log line in Cloudify's words.
 *
 * @param time never before that of the one before it in its execution, since clients sort by it
 * @param type absent for a log line
 */
record CloudifyEvent(
    Activity activity,
    ExecutionInfo execution,
    Instant time,
    Optional<String> type,
    String message) {
  private record Words(String type, String message) {}

  /** Passes on what belongs to these executions. */
  static Consumer<Activity> into(Consumer<CloudifyEvent> reader, List<ExecutionInfo> executions) {
    Map<String, ExecutionInfo> byId =
        executions.stream().collect(Collectors.toMap(ExecutionInfo::id, each -> each));
    Map<String, Instant> latest = new HashMap<>();
    return activity ->
        activity
            .executionId()
            .map(byId::get)
            .ifPresent(
                execution -> {
                  Instant time =
                      latest.merge(
                          execution.id(),
                          activity.time(),
                          BinaryOperator.maxBy(Comparator.naturalOrder()));
                  if (activity.isLogLine()) {
                    reader.accept(
                        new CloudifyEvent(
                            activity, execution, time, Optional.empty(), activity.message()));
                  } else if (activity.level() != LogLevel.DEBUG) {
                    wordsFor(activity, execution.workflowId())
                        .forEach(
                            words ->
                                reader.accept(
                                    new CloudifyEvent(
                                        activity,
                                        execution,
                                        time,
                                        Optional.of(words.type()),
                                        words.message())));
                  }
                });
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
