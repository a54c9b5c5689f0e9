package dev.orrery.spi.workflow;

import java.util.List;
import java.util.Optional;

/**
 * A run of steps on one instance. One with no steps only passes order on, as a barrier.
 *
 * @param after the segments that must have succeeded first, by their index in the schedule
 * @param afterFailureOf the segments that must have failed first
 */
public record Segment(
    Optional<String> instanceId,
    List<Step> steps,
    List<Integer> after,
    List<Integer> afterFailureOf) {
  public Segment {
    steps = List.copyOf(steps);
    after = List.copyOf(after);
    afterFailureOf = List.copyOf(afterFailureOf);
    if (instanceId.isEmpty() && !steps.isEmpty()) {
      throw new IllegalArgumentException("a segment with steps needs an instance");
    }
  }
}
