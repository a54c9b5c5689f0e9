package dev.orrery.engine.instance;

/** How much of a segment may still happen. */
public enum Pace {
  /** Everything. */
  GO,
  /** No operation starts, and running ones are left to end. */
  DRAIN,
  /** No operation starts, and running ones are stopped. */
  KILL
}
