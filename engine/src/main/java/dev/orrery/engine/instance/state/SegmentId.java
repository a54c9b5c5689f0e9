package dev.orrery.engine.instance.state;

import java.util.Comparator;

/**
 * A segment of a journaled schedule.
 *
 * @param execution counts a deployment's executions from 1
 * @param phase counts an execution's phases from 0
 * @param index the segment's place in the phase's schedule
 */
public record SegmentId(int execution, int phase, int index) implements Comparable<SegmentId> {
  private static final Comparator<SegmentId> ORDER =
      Comparator.comparingInt(SegmentId::execution)
          .thenComparingInt(SegmentId::phase)
          .thenComparingInt(SegmentId::index);

  public StepId step(int step) {
    return new StepId(execution, phase, index, step);
  }

  @Override
  public int compareTo(SegmentId other) {
    return ORDER.compare(this, other);
  }
}
