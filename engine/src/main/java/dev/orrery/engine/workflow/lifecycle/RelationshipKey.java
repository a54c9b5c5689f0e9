package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Relationship;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What makes a node's relationship the same under two plans, which may order them differently.
 *
 * @param twinsBefore how many of the node's earlier relationships have this type and target
 */
public record RelationshipKey(String type, String targetNode, int twinsBefore) {

  public static List<RelationshipKey> allOf(Node node) {
    return IntStream.range(0, node.relationships().size())
        .mapToObj(index -> of(node, index))
        .toList();
  }

  public static RelationshipKey of(Node node, int index) {
    Relationship own = node.relationships().get(index);
    long twins =
        node.relationships().subList(0, index).stream()
            .filter(
                each -> each.type().equals(own.type()) && each.targetId().equals(own.targetId()))
            .count();
    return new RelationshipKey(own.type(), own.targetId(), (int) twins);
  }
}
