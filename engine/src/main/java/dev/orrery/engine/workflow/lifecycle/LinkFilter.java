package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Picks the links that a source which stays establishes, or unlinks. */
@FunctionalInterface
public interface LinkFilter {

  boolean test(NodeInstance source, Link link);

  /** The links to these targets. As in Cloudify, their sources' states make no difference. */
  static LinkFilter into(Collection<NodeInstance> targets) {
    Set<String> ids = targets.stream().map(NodeInstance::id).collect(Collectors.toSet());
    return (source, link) -> ids.contains(link.targetId());
  }

  default LinkFilter and(LinkFilter other) {
    return (source, link) -> test(source, link) && other.test(source, link);
  }

  /** Leaves out the sources that are not installed. */
  default LinkFilter fromLive(CurrentInstances instances) {
    return and((source, link) -> instances.stateOf(source).isLive());
  }

  /** The source's links that pass, in their order. */
  default List<Link> of(NodeInstance source) {
    return source.links().stream().filter(link -> test(source, link)).toList();
  }
}
