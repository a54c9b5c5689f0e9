package dev.orrery.engine.read.replay;

import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.store.journal.Versioned;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A deployment and its instances as of a seal. No write is in flight then, so every later row has a
 * later position, even in a store that commits out of order.
 *
 * @param instances nobody changes this map
 */
record ReplaySnapshot(Deployment deployment, Map<String, Versioned<Instance>> instances) {
  static final ReplaySnapshot NONE = new ReplaySnapshot(Deployment.NONE, Map.of());

  /** The seal's sequence number. */
  long version() {
    return deployment.head().version();
  }

  long eventsSince(ReplaySnapshot earlier) {
    long events = version() - earlier.version();
    for (Map.Entry<String, Versioned<Instance>> each : instances.entrySet()) {
      Versioned<Instance> was = earlier.instances.get(each.getKey());
      events += each.getValue().version() - (was == null ? 0 : was.version());
    }
    return events;
  }

  /**
   * Without the instances that are gone for good, which years of scaling would pile up. Those of an
   * execution that may be resumed stay.
   */
  ReplaySnapshot keeping(Predicate<String> inTopology) {
    int oldest = deployment.remembered().mapToInt(Execution::number).min().orElse(0);
    Map<String, Versioned<Instance>> kept = new HashMap<>();
    instances.forEach(
        (id, each) -> {
          Instance instance = each.state();
          if (instance.state().isLive() || instance.execution() >= oldest || inTopology.test(id)) {
            kept.put(id, each);
          }
        });
    return new ReplaySnapshot(deployment, kept);
  }
}
