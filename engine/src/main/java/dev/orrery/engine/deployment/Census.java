package dev.orrery.engine.deployment;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.instance.View;

/** How many instances a deployment has, how many of them are live, and how many are started. */
public record Census(int instances, int live, int started) {
  static final Census NONE = new Census(0, 0, 0);

  public static Census of(Layout layout, View view) {
    int live = 0;
    int started = 0;
    for (NodeInstance instance : layout.topology().instances()) {
      InstanceState state = view.of(instance.id()).state();
      live += state.isLive() ? 1 : 0;
      started += state == InstanceState.STARTED ? 1 : 0;
    }
    return new Census(layout.topology().instances().size(), live, started);
  }
}
