package dev.orrery.engine.instance;

import dev.orrery.engine.operation.Site;
import dev.orrery.engine.operation.Stage;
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
public record Job(
    SegmentId segment, String ownerId, List<Step> steps, int from, int to, Stage stage, Pace pace) {

  public static Job whole(
      SegmentId segment, String ownerId, List<Step> steps, Stage stage, Pace pace) {
    return new Job(segment, ownerId, steps, 0, steps.size(), stage, pace);
  }

  Job only(int step) {
    return new Job(segment, ownerId, steps, step, step + 1, stage, pace);
  }

  /** The operation of one of its steps. */
  Site site(int step) {
    return Site.of(stageOf(step).layout(), ownerId, (Step.RunOperation) steps.get(step));
  }

  Stage stageOf(int step) {
    return stage.of(steps.get(step));
  }
}
