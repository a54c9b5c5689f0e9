package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.RunMode;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.spi.workflow.Step;
import java.util.List;

/**
 * Steps that an instance is asked to do: a whole segment of its own, or the one step of a source's
 * segment that runs on the target.
 *
 * @param ownerId the instance whose segment it is
 * @param from the first of the steps to do
 * @param to the step after the last
 */
public record SegmentJob(
    SegmentId segment,
    String ownerId,
    List<Step> steps,
    int from,
    int to,
    PhaseContext context,
    RunMode mode) {

  public static SegmentJob whole(
      SegmentId segment, String ownerId, List<Step> steps, PhaseContext context, RunMode mode) {
    return new SegmentJob(segment, ownerId, steps, 0, steps.size(), context, mode);
  }

  SegmentJob only(int step) {
    return new SegmentJob(segment, ownerId, steps, step, step + 1, context, mode);
  }

  /** The operation of one of its steps. */
  ResolvedOperation operation(int step) {
    return ResolvedOperation.of(
        contextOf(step).layout(), ownerId, (Step.RunOperation) steps.get(step));
  }

  PhaseContext contextOf(int step) {
    return context.of(steps.get(step));
  }
}
