package dev.orrery.engine.workflow;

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
import static dev.orrery.engine.workflow.Sequence.LIFECYCLE;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.spi.workflow.Step;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** The steps that install and uninstall one instance, from the state that it is in. */
final class Lifecycle {
  private static final String INTERFACES = "cloudify.interfaces.";

  private Lifecycle() {}

  static Sequence install(Node node, NodeInstance instance, InstanceState from) {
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
      sequence.run(CREATING, LIFECYCLE + "create", Optional.of(CREATED));
    }
    if (!EnumSet.of(CONFIGURED, STARTING).contains(from)) {
      sequence
          .relate("preconfigure", instance.links())
          .run(CONFIGURING, LIFECYCLE + "configure", Optional.of(CONFIGURED));
    }
    sequence
        .relate("postconfigure", instance.links())
        .run(STARTING, LIFECYCLE + "start", Optional.empty());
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

  static Sequence uninstall(
      Node node, NodeInstance instance, InstanceState from, Step.OnFailure onFailure) {
    Sequence sequence = new Sequence(node, onFailure);
    if (!EnumSet.of(UNINITIALIZED, CONFIGURED, STOPPED, DELETING, DELETED).contains(from)) {
      sequence
          .set(STOPPING)
          .run(INTERFACES + "validation.delete")
          .run(INTERFACES + "monitoring.stop")
          .run(LIFECYCLE + "prestop");
      if (node.isHost()) {
        sequence
            .run(INTERFACES + "monitoring_agent.stop")
            .run(INTERFACES + "monitoring_agent.uninstall");
      }
      sequence.run(LIFECYCLE + "stop").set(STOPPED);
    }
    if (from.isLive()) {
      sequence
          .relate("unlink", lastRelationshipFirst(instance.links()))
          .run(DELETING, LIFECYCLE + "delete", Optional.empty())
          .run(LIFECYCLE + "postdelete");
    }
    return from == DELETED ? sequence : sequence.set(DELETED);
  }

  static List<Link> lastRelationshipFirst(List<Link> links) {
    return links.stream().sorted(Comparator.comparingInt(Link::relationship).reversed()).toList();
  }
}
