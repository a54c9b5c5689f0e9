package example.site;

import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork.Turn;
import dev.orrery.spi.workflow.Schedule;

/**
 * A planted bug. To save time, a server fetches while the one before it starts. A fetch takes
 * longer than a start, so that usually works.
 */
public final class HastyRollout extends Rollout {
  @Override
  public String name() {
    return "hasty_rollout";
  }

  @Override
  void order(Schedule.Builder schedule, Turn previous, Turn next) {
    schedule.order(previous.stop(), next.fetch());
  }
}
