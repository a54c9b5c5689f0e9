package dev.orrery.engine.instance;

/** How much of a segment may still happen. */
public enum Pace {
  /** Everything. */
  GO,
  /** As {@link #DRAIN}, but an operation that waits for what it has begun is left to end too. */
  WIND_DOWN,
  /** No operation starts, and running ones are left to end. */
  DRAIN,
  /** No operation starts, and running ones are stopped. */
  KILL
}
