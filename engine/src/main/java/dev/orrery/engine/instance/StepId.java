package dev.orrery.engine.instance;

/** A step of a {@linkplain SegmentId segment}, by its place there. */
public record StepId(int execution, int phase, int segment, int index) {
  public SegmentId segmentId() {
    return new SegmentId(execution, phase, segment);
  }
}
