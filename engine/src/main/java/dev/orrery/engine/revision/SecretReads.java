package dev.orrery.engine.revision;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Where one plan's nodes read one secret, and what they get now. Making it may block. */
final class SecretReads {
  /**
   * A call that reads the secret.
   *
   * @param usedAt the state in which an instance has been made with it; none if it leaves nothing
   *     behind, as in an input of {@code stop}
   */
  private record Read(
      Expression.Call call, Scope scope, Optional<InstanceState> usedAt, Optional<Value> value) {}

  private final String secret;
  private final Set<String> asked = new HashSet<>();
  private final Evaluator evaluator;
  private final Map<String, List<Read>> byNode = new TreeMap<>();

  SecretReads(
      String secret, Layout layout, FunctionEnvironment functions, DeploymentReplay replay) {
    this.secret = secret;
    this.evaluator = new Evaluator(layout, functions.factsOf(replay, asked::add));
    for (Node node : layout.plan().nodes().values()) {
      layout.instancesOf(node.id()).stream().findFirst().ifPresent(first -> add(node, first));
    }
  }

  /** One instance stands for its node, and one link for its relationship. */
  private void add(Node node, NodeInstance instance) {
    Scope own = Scope.node(instance.id());
    add(node, node.properties(), own, Optional.of(InstanceState.CREATED));
    add(node, node.operations(), own);
    Set<Integer> seen = new HashSet<>();
    for (Link link : instance.links()) {
      if (seen.add(link.relationship())) {
        Relationship relationship = node.relationships().get(link.relationship());
        Scope scope = Scope.relationship(instance.id(), link.targetId());
        add(node, relationship.properties(), scope, Optional.of(InstanceState.CONFIGURED));
        add(node, relationship.sourceOperations(), scope);
        add(node, relationship.targetOperations(), scope);
      }
    }
  }

  private void add(Node node, Map<String, Operation> operations, Scope scope) {
    operations.forEach((name, operation) -> add(node, operation.inputs(), scope, stateAfter(name)));
  }

  private void add(
      Node node, Map<String, Expression> values, Scope scope, Optional<InstanceState> usedAt) {
    for (Expression.Call call : OutsideReads.possibleSecretReadsIn(values.values())) {
      asked.clear();
      Optional<Value> value = valueOf(call, scope);
      if (asked.contains(secret)) {
        byNode
            .computeIfAbsent(node.id(), any -> new ArrayList<>())
            .add(new Read(call, scope, usedAt, value));
      }
    }
  }

  private static Optional<InstanceState> stateAfter(String operation) {
    return switch (operation.substring(operation.lastIndexOf('.') + 1)) {
      case "precreate", "create" -> Optional.of(InstanceState.CREATED);
      case "preconfigure", "configure" -> Optional.of(InstanceState.CONFIGURED);
      case "postconfigure",
          "start",
          "poststart",
          "establish",
          "preupdate",
          "update",
          "postupdate",
          "update_config",
          "update_apply",
          "update_postapply" ->
          Optional.of(InstanceState.STARTED);
      default -> Optional.empty();
    };
  }

  private Optional<Value> valueOf(Expression.Call call, Scope scope) {
    try {
      return Optional.of(evaluator.evaluate(call, scope));
    } catch (EvaluationException none) {
      return Optional.empty();
    }
  }

  boolean isReadBy(String nodeId) {
    return byNode.containsKey(nodeId);
  }

  /** By node, the first state in which an instance has been made with the secret. */
  Map<String, InstanceState> firstUses() {
    return firstUses(any -> true);
  }

  /** The same, of the calls that give something else by now. One may read only a part of it. */
  Map<String, InstanceState> firstUsesOfChanged() {
    return firstUses(read -> !read.value().equals(valueOf(read.call(), read.scope())));
  }

  private Map<String, InstanceState> firstUses(Predicate<Read> counts) {
    Map<String, InstanceState> first = new HashMap<>();
    byNode.forEach(
        (node, reads) ->
            reads.stream()
                .filter(counts)
                .flatMap(read -> read.usedAt().stream())
                .min(Comparator.naturalOrder())
                .ifPresent(state -> first.put(node, state)));
    return first;
  }
}
