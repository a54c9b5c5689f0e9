package dev.orrery.engine.deployment;

import dev.orrery.api.InstanceHealth;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.instance.state.EventMessage;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceStates;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The events that tell how an execution has changed which instances are unavailable or drifted. */
public final class VerdictChanges {
  private static final int MOST_STORED = 100;
  private static final int MOST_SHOWN = 5;

  private VerdictChanges() {}

  /** For the end of the unfinished execution. There are none if it found nothing new. */
  public static List<DeploymentEvent> of(
      Deployment state, Layout layout, InstanceStates states, Instant at) {
    List<String> unavailable = new ArrayList<>();
    List<String> drifted = new ArrayList<>();
    for (NodeInstance each : layout.instances()) {
      Instance instance = states.of(each.id());
      InstanceHealth health = InstanceHealth.of(instance.state(), instance.systemProperties());
      if (health.isUnavailable()) {
        unavailable.add(each.id());
      }
      if (health.hasDrifted()) {
        drifted.add(each.id());
      }
    }
    List<DeploymentEvent> events = new ArrayList<>();
    InstanceSet before = state.counts().unavailableNow();
    InstanceSet now = InstanceSet.of(unavailable);
    if (!now.equals(before)) {
      events.add(
          new DeploymentEvent.HealthChanged(
              state.latest().orElseThrow().number(),
              before.count(),
              now.count(),
              first(unavailable, MOST_STORED),
              now.digest(),
              at));
    }
    before = state.counts().driftedNow();
    now = InstanceSet.of(drifted);
    if (!now.equals(before)) {
      events.add(
          new DeploymentEvent.DriftChanged(
              state.latest().orElseThrow().number(),
              before.count(),
              now.count(),
              first(drifted, MOST_STORED),
              now.digest(),
              at));
    }
    return events;
  }

  static EventMessage describe(DeploymentEvent.VerdictsChanged change, String verdict) {
    int count = change.after();
    if (count == 0) {
      return EventMessage.info("no instance is %s any more".formatted(verdict));
    }
    return EventMessage.warning(
        "%s %s: %s%s"
            .formatted(
                count == 1 ? "1 instance is" : count + " instances are",
                verdict,
                String.join(", ", first(change.instances(), MOST_SHOWN)),
                count > MOST_SHOWN ? " and %d more".formatted(count - MOST_SHOWN) : ""));
  }

  private static List<String> first(List<String> ids, int most) {
    return ids.stream().limit(most).toList();
  }
}
