package dev.orrery.dsl.api.plan;

import java.util.List;
import java.util.Map;

/** A policy on groups, such as the one that makes them scale. */
public record Policy(String type, List<String> targets, Map<String, Expression> properties) {
  public Policy {
    targets = List.copyOf(targets);
    properties = OrderedCopies.copyOf(properties);
  }
}
