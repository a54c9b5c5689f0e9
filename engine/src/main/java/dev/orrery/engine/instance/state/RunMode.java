package dev.orrery.engine.instance.state;

/** How much of a segment may still happen. */
public enum RunMode {
  /** Everything. */
  GO,
  /**
   * As {@link #DRAIN}, but an operation that has begun may go on waiting, and use up a limited
   * number of retries.
   */
  WIND_DOWN,
  /** No operation starts, and running ones are left to end. */
  DRAIN,
  /** No operation starts, and running ones are stopped. */
  KILL
}
