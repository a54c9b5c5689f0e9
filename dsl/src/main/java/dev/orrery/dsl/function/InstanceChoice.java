package dev.orrery.dsl.function;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.GroupInstance;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides which instance a function means by a node's name, or by SELF, SOURCE or TARGET. */
record InstanceChoice(Layout layout, Scope scope) {
  Node node(String reference) {
    Optional<NodeInstance> scoped = inScope(reference);
    Node node = layout.plan().nodes().get(scoped.map(NodeInstance::nodeId).orElse(reference));
    if (node == null) {
      throw new EvaluationException("no node template is named '" + reference + "'");
    }
    return node;
  }

  NodeInstance instance(String reference) {
    return find(reference).orElseThrow(() -> noSingleInstance(reference));
  }

  private EvaluationException noSingleInstance(String reference) {
    int count = layout.instancesOf(node(reference).id()).size();
    String several = count + " instances, and no relationship or scaling group singles one out";
    return new EvaluationException(
        "node '" + reference + "' has " + (count == 0 ? "no instances" : several));
  }

  Optional<NodeInstance> find(String reference) {
    return inScope(reference).or(() -> byName(reference));
  }

  private Optional<NodeInstance> inScope(String reference) {
    return switch (reference) {
      case "SELF" -> Optional.of(required(scope.self(), reference));
      case "SOURCE" -> Optional.of(required(scope.source(), reference));
      case "TARGET" -> Optional.of(required(scope.target(), reference));
      default -> Optional.empty();
    };
  }

  private NodeInstance required(Optional<String> id, String reference) {
    return layout.instance(id.orElseThrow(() -> FunctionSignatures.misplaced(reference)));
  }

  private Optional<NodeInstance> byName(String nodeId) {
    List<NodeInstance> all = layout.instancesOf(nodeId);
    if (all.size() <= 1) {
      return only(all);
    }
    Optional<NodeInstance> found =
        scope.self().flatMap(self -> linkedFrom(layout.instance(self), nodeId));
    List<String> subjects =
        Stream.of(scope.self(), scope.source(), scope.target()).flatMap(Optional::stream).toList();
    for (String id : subjects) {
      found = found.or(() -> groupedWith(id, all));
    }
    var containers = subjects.stream().flatMap(id -> withContainers(layout.instance(id)));
    return found.or(() -> containers.filter(each -> each.nodeId().equals(nodeId)).findFirst());
  }

  private Stream<NodeInstance> withContainers(NodeInstance instance) {
    return Stream.iterate(
            Optional.of(instance), Optional::isPresent, at -> at.flatMap(layout::containerOf))
        .flatMap(Optional::stream);
  }

  private Optional<NodeInstance> linkedFrom(NodeInstance source, String nodeId) {
    return only(
        source.links().stream()
            .filter(link -> layout.relationship(source, link).targetId().equals(nodeId))
            .map(Link::targetId)
            .distinct()
            .limit(2)
            .map(layout::instance)
            .toList());
  }

  private Optional<NodeInstance> groupedWith(String instanceId, List<NodeInstance> candidates) {
    List<String> theirs =
        groupsAround(candidates.get(0)).stream().map(GroupInstance::name).toList();
    return groupsAround(layout.instance(instanceId)).stream()
        .filter(group -> theirs.contains(group.name()))
        .findFirst()
        .map(shared -> candidates.stream().filter(each -> groupsAround(each).contains(shared)))
        .flatMap(inGroup -> only(inGroup.toList()));
  }

  /** Innermost first, through all of the instance's containers. */
  private List<GroupInstance> groupsAround(NodeInstance instance) {
    return withContainers(instance).flatMap(each -> each.scalingGroups().stream()).toList();
  }

  private static Optional<NodeInstance> only(List<NodeInstance> instances) {
    return instances.size() == 1 ? Optional.of(instances.get(0)) : Optional.empty();
  }
}
