package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far an execution is. The names are Cloudify's. */
public enum ExecutionStatus {
  /** It waits for the deployment's earlier executions. */
  QUEUED,
  /** It is running, or a crash cut it off and it can be resumed. */
  STARTED,
  /** No new operation starts, and running ones are left to end. */
  CANCELLING,
  /** The same, and the workflow's own code is not waited for. */
  FORCE_CANCELLING,
  /** No new operation starts, and running ones are being ended. */
  KILL_CANCELLING,
  /** It succeeded. */
  TERMINATED,
  FAILED,
  CANCELLED;

  public boolean hasEnded() {
    return this == TERMINATED || this == FAILED || this == CANCELLED;
  }

  /** The name in output and in storage. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
