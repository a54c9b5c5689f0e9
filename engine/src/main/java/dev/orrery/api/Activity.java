package dev.orrery.api;

import java.time.Instant;
import java.util.Optional;

/**
 * Something that happened in a deployment, told for people: a journaled event, or a log line.
 *
 * @param type the event's stored type name, such as {@code operation-started}, or {@link #LOG}
 * @param instanceId the instance that journaled the event, or whose operation wrote the line
 * @param state the state that the instance entered, if that is what happened
 * @param error why the operation or the execution failed, if that is what happened and the failure
 *     is not ignored
 */
public record Activity(
    Instant time,
    String type,
    LogLevel level,
    String deploymentId,
    Optional<String> executionId,
    Optional<String> instanceId,
    Optional<OperationRef> operation,
    Optional<InstanceState> state,
    String message,
    Optional<String> error) {
  /** The type of a log line. */
  public static final String LOG = "log";

  /** The type of the news that work waits for the storage. Only those who watch hear it. */
  public static final String PAUSED = "paused";

  /** One that reports no failure. */
  public Activity(
      Instant time,
      String type,
      LogLevel level,
      String deploymentId,
      Optional<String> executionId,
      Optional<String> instanceId,
      Optional<OperationRef> operation,
      Optional<InstanceState> state,
      String message) {
    this(
        time,
        type,
        level,
        deploymentId,
        executionId,
        instanceId,
        operation,
        state,
        message,
        Optional.empty());
  }

  public boolean isLogLine() {
    return type.equals(LOG);
  }
}
