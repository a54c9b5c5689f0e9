package dev.orrery.engine.execution;

import java.time.Duration;

/**
 * Leaves a workflow that sleeps in a simulation, where there is no thread to block. The driver asks
 * the workflow again afterwards. It is an error so that no guard takes it for the workflow's fault.
 */
public final class WorkflowSleep extends Error {
  private static final long serialVersionUID = 1;

  private final Duration duration;

  public WorkflowSleep(Duration duration) {
    super("the workflow sleeps", null, false, false);
    this.duration = duration;
  }

  Duration duration() {
    return duration;
  }
}
