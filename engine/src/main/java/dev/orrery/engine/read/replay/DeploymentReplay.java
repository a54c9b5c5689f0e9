package dev.orrery.engine.read.replay;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Outputs;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.store.journal.Versioned;
import dev.orrery.spi.storage.History;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * A deployment and its instances, folded from their events with the actors' own {@code evolve}. It
 * starts no actor and writes nothing.
 */
public final class DeploymentReplay {
  private final Map<String, Versioned<Instance>> instances;
  private Deployment deployment;

  public DeploymentReplay() {
    this(ReplaySnapshot.NONE);
  }

  DeploymentReplay(ReplaySnapshot start) {
    instances = new HashMap<>(start.instances());
    deployment = start.deployment();
  }

  /**
   * The whole history, which was never archived, with no snapshot. The engine itself asks {@link
   * StateLoader}.
   */
  public static DeploymentReplay of(History history, String deploymentId) {
    DeploymentReplay replay = new DeploymentReplay();
    history.readDeployment(
        StreamNames.ofDeployment(deploymentId), 0, row -> replay.apply(JournalEntry.read(row)));
    return replay;
  }

  public void apply(JournalEntry entry) {
    try {
      if (entry instanceof JournalEntry.OfInstance own) {
        Instance after = own.event().evolve(instance(own.instanceId()));
        instances.put(own.instanceId(), new Versioned<>(after, own.row().sequence()));
      } else if (entry instanceof JournalEntry.OfDeployment own) {
        deployment = own.event().evolve(deployment);
      }
    } catch (RuntimeException | StackOverflowError e) {
      throw JournalEntry.damaged(entry.row(), "does not follow from the events before it", e);
    }
  }

  /** Takes an instance's state from before the events that follow. */
  void recall(String instanceId, Versioned<Instance> state) {
    instances.put(instanceId, state);
  }

  public Deployment deployment() {
    return deployment;
  }

  public DeploymentInfo info() {
    return deployment.info().orElseThrow();
  }

  public Instance instance(String id) {
    return instances.getOrDefault(id, InstanceStates.UNTOUCHED).state();
  }

  public long versionOf(String instanceId) {
    return instances.getOrDefault(instanceId, InstanceStates.UNTOUCHED).version();
  }

  /** A replay that goes on from here by itself. */
  public DeploymentReplay copy() {
    return new DeploymentReplay(new ReplaySnapshot(deployment, instances));
  }

  ReplaySnapshot snapshot() {
    return new ReplaySnapshot(deployment, new HashMap<>(instances));
  }

  /** A copy of the instances' states. */
  public InstanceStates states() {
    return new InstanceStates(instances);
  }

  /** The layout's instances, with their states. */
  public List<NodeInstanceInfo> instancesIn(Layout layout) {
    return instancesIn(layout, UnaryOperator.identity());
  }

  /** The same, with their runtime properties decrypted by this function. */
  public List<NodeInstanceInfo> instancesIn(Layout layout, UnaryOperator<Value> decrypt) {
    return layout.instances().stream().map(each -> infoOf(layout, each, decrypt)).toList();
  }

  /** One of them. */
  public NodeInstanceInfo infoOf(Layout layout, NodeInstance each, UnaryOperator<Value> decrypt) {
    return new NodeInstanceInfo(
        each.id(),
        each.nodeId(),
        deployment.id(),
        each.index(),
        each.hostId(),
        instance(each.id()).state(),
        (Value.Dict) decrypt.apply(instance(each.id()).properties()),
        instance(each.id()).systemProperties(),
        targetsOf(layout, each),
        versionOf(each.id()));
  }

  public static List<NodeInstanceInfo.Target> targetsOf(Layout layout, NodeInstance source) {
    return source.links().stream().map(link -> target(layout, source, link)).toList();
  }

  private static NodeInstanceInfo.Target target(Layout layout, NodeInstance source, Link link) {
    Relationship relationship = layout.relationship(source, link);
    return new NodeInstanceInfo.Target(
        relationship.type(), link.targetId(), relationship.targetId());
  }

  /** Evaluates outputs or capabilities. One that has no value does not hide the others. */
  public static Outputs evaluate(Layout layout, Map<String, Output> outputs, RuntimeFacts facts) {
    Map<String, Expression> expressions = new LinkedHashMap<>();
    outputs.forEach((name, output) -> expressions.put(name, output.value()));
    return evaluate(layout, expressions, Scope.deployment(), facts);
  }

  /** The same, for any expressions. */
  public static Outputs evaluate(
      Layout layout, Map<String, Expression> expressions, Scope scope, RuntimeFacts facts) {
    Evaluator evaluator = new Evaluator(layout, facts);
    Map<String, Value> values = new LinkedHashMap<>();
    SortedMap<String, String> errors = new TreeMap<>();
    expressions.forEach(
        (name, expression) -> {
          try {
            values.put(name, evaluator.evaluate(expression, scope));
          } catch (EvaluationException e) {
            values.put(name, Value.none());
            errors.put(name, String.valueOf(e.getMessage()));
          }
        });
    return new Outputs(new Value.Dict(values), Collections.unmodifiableSortedMap(errors));
  }
}
