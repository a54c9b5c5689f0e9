package dev.orrery.api;

/** Whether {@link Executions#resume} would take an execution up. */
public enum Resumability {
  POSSIBLE,
  /** Only if the operations that were cut off may run again. */
  NEEDS_RESET,
  IMPOSSIBLE
}
