package dev.orrery.dsl.api.plan;

import java.util.List;
import java.util.Map;

/** Named nodes and groups, with the monitoring policies that watch them. */
public record Group(List<String> members, Map<String, MonitoringPolicy> policies) {
  public Group {
    members = List.copyOf(members);
    policies = OrderedCopies.copyOf(policies);
  }

  /** A policy on a group's metrics. It is compiled and shown; nothing acts on it. */
  public record MonitoringPolicy(
      String type, Map<String, Expression> properties, Map<String, Trigger> triggers) {
    public MonitoringPolicy {
      properties = OrderedCopies.copyOf(properties);
      triggers = OrderedCopies.copyOf(triggers);
    }
  }

  /** What a monitoring policy fires. */
  public record Trigger(String type, Map<String, Expression> parameters) {
    public Trigger {
      parameters = OrderedCopies.copyOf(parameters);
    }
  }
}
