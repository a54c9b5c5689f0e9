package dev.orrery.engine.execution;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;

/**
 * Brings default schedules into line with a new plan, but only once that plan is installed. Both
 * calls may block, and are safe to repeat.
 */
public interface DefaultScheduleUpdater {
  /**
   * Checks the new plan's default schedules, before it takes the old plan's place.
   *
   * @return what remembers the old ones, and must run before the new plan is journaled
   */
  Runnable prepare(DeploymentInfo deployment, Plan before, Topology after, String requestedBy);

  /** Replaces those that differ from the remembered ones. The rest stay as people left them. */
  void complete(DeploymentInfo deployment, Topology topology, String requestedBy);
}
