package dev.orrery.api.list;

import java.time.Instant;

/**
 * An event or a log line in Cloudify's words. A text is empty where it does not apply.
 *
 * @param time never before that of the one before it in its execution, since clients sort by it
 * @param eventType empty for a log line
 * @param level only a log line has one
 * @param failure why the task failed, if that is what happened
 */
public record ListedEvent(
    Instant time,
    String eventType,
    String level,
    String message,
    String deploymentId,
    String blueprintId,
    String executionId,
    String workflowId,
    String instanceId,
    String nodeId,
    String operation,
    String sourceId,
    String targetId,
    String failure) {
  /** The {@link #type} of a log line. */
  public static final String LOG = "cloudify_log";

  /** The {@link #type} of all else. */
  public static final String EVENT = "cloudify_event";

  public String type() {
    return eventType.isEmpty() ? LOG : EVENT;
  }
}
