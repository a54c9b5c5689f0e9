package dev.orrery.engine.workflow.lifecycle;

import static dev.orrery.api.InstanceState.CONFIGURED;
import static dev.orrery.api.InstanceState.CONFIGURING;
import static dev.orrery.api.InstanceState.CREATED;
import static dev.orrery.api.InstanceState.CREATING;
import static dev.orrery.api.InstanceState.DELETED;
import static dev.orrery.api.InstanceState.DELETING;
import static dev.orrery.api.InstanceState.INITIALIZING;
import static dev.orrery.api.InstanceState.STARTED;
import static dev.orrery.api.InstanceState.STARTING;
import static dev.orrery.api.InstanceState.STOPPED;
import static dev.orrery.api.InstanceState.STOPPING;
import static dev.orrery.api.InstanceState.UNINITIALIZED;
import static dev.orrery.engine.workflow.lifecycle.Sequence.LIFECYCLE;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.spi.workflow.Step;
import java.util.EnumSet;
import java.util.Optional;

/**
 * The steps that install, uninstall, roll back and heal one instance, from the state that it is in.
 */
public final class Lifecycle {
  private static final String INTERFACES = "cloudify.interfaces.";

  private Lifecycle() {}

  public static Sequence install(Node node, NodeInstance instance, InstanceState from) {
    Sequence sequence = new Sequence(node, Step.OnFailure.RETRY);
    if (from == STARTED) {
      return sequence;
    }
    if (!EnumSet.range(CREATING, STARTING).contains(from)) {
      // An instance with nothing to run goes straight to started.
      if (!bringUp(new Sequence(node, Step.OnFailure.RETRY), node, instance, from)
          .steps()
          .isEmpty()) {
        sequence.set(INITIALIZING);
      }
    }
    return bringUp(sequence, node, instance, from).set(STARTED);
  }

  private static Sequence bringUp(
      Sequence sequence, Node node, NodeInstance instance, InstanceState from) {
    if (!EnumSet.range(CREATING, STARTING).contains(from)) {
      sequence.run(INTERFACES + "validation.create").run(LIFECYCLE + "precreate");
    }
    if (!EnumSet.range(CREATED, STARTING).contains(from)) {
      sequence.run(CREATING, create(node), Optional.of(CREATED));
    }
    if (!EnumSet.of(CONFIGURED, STARTING).contains(from)) {
      sequence
          .relate("preconfigure", instance.links())
          .run(CONFIGURING, Step.run(LIFECYCLE + "configure"), Optional.of(CONFIGURED));
    }
    sequence.relate("postconfigure", instance.links()).run(STARTING, start(node), Optional.empty());
    if (node.isHost()) {
      sequence
          .run(Step.run(INTERFACES + "host.get_state").repeatedUntilTrue())
          .run(INTERFACES + "monitoring_agent.install")
          .run(INTERFACES + "monitoring_agent.start");
    }
    return sequence
        .run(LIFECYCLE + "poststart")
        .run(INTERFACES + "monitoring.start")
        .relate("establish", instance.links());
  }

  private static Step.RunOperation create(Node node) {
    Sequence undo =
        new Sequence(node, Step.OnFailure.IGNORE)
            .run(LIFECYCLE + "delete")
            .run(LIFECYCLE + "postdelete");
    return Step.run(LIFECYCLE + "create").withCleanUp(undo.operations());
  }

  private static Step.RunOperation start(Node node) {
    Sequence undo = halt(new Sequence(node, Step.OnFailure.IGNORE), node);
    return Step.run(LIFECYCLE + "start").withCleanUp(undo.operations());
  }

  public static Sequence uninstall(
      Node node, NodeInstance instance, InstanceState from, Step.OnFailure onFailure) {
    Sequence sequence = new Sequence(node, onFailure);
    if (!EnumSet.of(UNINITIALIZED, CONFIGURED, STOPPED, DELETING, DELETED).contains(from)) {
      stop(sequence, node).set(STOPPED);
    }
    if (from.isLive()) {
      delete(sequence, instance);
    }
    return from == DELETED ? sequence : sequence.set(DELETED);
  }

  /** Whether an install stopped in the middle of an operation that {@link #rollback} undoes. */
  public static boolean isUnresolved(InstanceState state) {
    return state == CREATING || state == CONFIGURING || state == STARTING;
  }

  /** Undoes the unfinished part of an install. It has no steps unless the state is unresolved. */
  public static Sequence rollback(
      Node node, NodeInstance instance, InstanceState from, Step.OnFailure onFailure) {
    Sequence sequence = new Sequence(node, onFailure);
    if (from == STARTING) {
      return stop(sequence, node).set(CONFIGURED);
    }
    return isUnresolved(from) ? delete(sequence, instance).set(UNINITIALIZED) : sequence;
  }

  /** Whether the node has an operation of its own to heal with. */
  public static boolean canHeal(Node node) {
    return node.operations().containsKey(LIFECYCLE + "heal");
  }

  public static Sequence heal(Node node) {
    return new Sequence(node, Step.OnFailure.RETRY)
        .run(LIFECYCLE + "preheal")
        .run(LIFECYCLE + "heal")
        .run(LIFECYCLE + "postheal");
  }

  private static Sequence stop(Sequence sequence, Node node) {
    sequence
        .set(STOPPING)
        .run(INTERFACES + "validation.delete")
        .run(INTERFACES + "monitoring.stop");
    return halt(sequence, node);
  }

  private static Sequence halt(Sequence sequence, Node node) {
    sequence.run(LIFECYCLE + "prestop");
    if (node.isHost()) {
      sequence
          .run(INTERFACES + "monitoring_agent.stop")
          .run(INTERFACES + "monitoring_agent.uninstall");
    }
    return sequence.run(LIFECYCLE + "stop");
  }

  private static Sequence delete(Sequence sequence, NodeInstance instance) {
    return sequence
        .relate("unlink", Links.lastRelationshipFirst(instance.links()))
        .run(DELETING, Step.run(LIFECYCLE + "delete"), Optional.empty())
        .run(LIFECYCLE + "postdelete");
  }
}
