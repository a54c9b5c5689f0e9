package dev.orrery.engine.instance.state;

/** How a segment ended. */
public enum SegmentEnd {
  SUCCEEDED,
  FAILED,
  /** It was told not to go on, and has no attempt open. */
  HALTED
}
