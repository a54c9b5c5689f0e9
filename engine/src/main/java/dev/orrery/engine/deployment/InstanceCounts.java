package dev.orrery.engine.deployment;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.instance.state.InstanceStates;

/** How many instances a deployment has, how many of them are live, and how many are started. */
public record InstanceCounts(int instances, int live, int started) {

  public static InstanceCounts of(Layout layout, InstanceStates states) {
    int live = 0;
    int started = 0;
    for (NodeInstance instance : layout.instances()) {
      InstanceState state = states.of(instance.id()).state();
      live += state.isLive() ? 1 : 0;
      started += state == InstanceState.STARTED ? 1 : 0;
    }
    return new InstanceCounts(layout.instances().size(), live, started);
  }
}
