package dev.orrery.api.notification;

import dev.orrery.api.ExecutionInfo;

/**
 * Hears of the executions that run in this process, for logs and metrics. Its methods are called on
 * the engine's threads, and must not block. Nothing is stored for it, so it misses what happens
 * elsewhere, or just before a crash.
 */
public interface ExecutionObserver {
  /** An execution has started. A resume is no start. */
  default void started(ExecutionInfo execution) {}

  /** An execution has ended, or was cancelled in the queue. One that is resumed ends again. */
  default void ended(ExecutionInfo execution) {}

  /** An attempt of an operation has ended, and the operation will be tried again. */
  default void retried(String executionId) {}
}
