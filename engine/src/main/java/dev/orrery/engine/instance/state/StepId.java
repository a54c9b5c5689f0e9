package dev.orrery.engine.instance.state;

/** A step of a {@linkplain SegmentId segment}, by its place there. */
public record StepId(int execution, int phase, int segment, int index) {
  /** What plugins are given to recognise their own earlier work by. */
  public String idempotencyKey(String executionId) {
    return executionId + "-" + phase + "-" + segment + "-" + index;
  }

  public SegmentId segmentId() {
    return new SegmentId(execution, phase, segment);
  }
}
