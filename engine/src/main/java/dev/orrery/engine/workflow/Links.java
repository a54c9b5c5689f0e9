package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.plan.Link;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Groups an instance's links. */
final class Links {
  private Links() {}

  /** By target instance, in the order given. Two relationships may have one target. */
  static Map<String, List<Link>> byTarget(List<Link> links) {
    return links.stream()
        .collect(Collectors.groupingBy(Link::targetId, LinkedHashMap::new, Collectors.toList()));
  }
}
