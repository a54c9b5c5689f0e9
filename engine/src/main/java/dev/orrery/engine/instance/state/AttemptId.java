package dev.orrery.engine.instance.state;

/**
 * One run of a step's operation.
 *
 * @param number counts from 1, and counts interrupted and discarded runs too
 */
public record AttemptId(StepId step, int number) {
  public SegmentId segmentId() {
    return step.segmentId();
  }

  /** Of two attempts in one segment, whether this one began later. */
  boolean isAfter(AttemptId other) {
    int steps = Integer.compare(step.index(), other.step.index());
    return steps == 0 ? number > other.number : steps > 0;
  }
}
