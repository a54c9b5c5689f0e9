package dev.orrery.engine.workflow.lifecycle;

import static dev.orrery.api.InstanceState.CONFIGURED;
import static dev.orrery.api.InstanceState.CONFIGURING;
import static dev.orrery.api.InstanceState.CREATED;
import static dev.orrery.api.InstanceState.CREATING;
import static dev.orrery.api.InstanceState.INITIALIZING;
import static dev.orrery.api.InstanceState.STARTED;
import static dev.orrery.api.InstanceState.STARTING;
import static dev.orrery.api.InstanceState.UNINITIALIZED;
import static dev.orrery.engine.workflow.lifecycle.StepCollector.INTERFACES;
import static dev.orrery.engine.workflow.lifecycle.StepCollector.LIFECYCLE;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Step;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The steps that install and heal one instance, from the state that it is in. */
public final class InstallSteps {

  public static final String CHECK_STATUS = INTERFACES + "validation.check_status";

  private InstallSteps() {}

  /** The check that ends a batch. It is retried, since what has just started may need a while. */
  public static List<Step> check(Node node) {
    List<Step> check = new StepCollector(node).run(CHECK_STATUS).steps();
    // A failure stops the segment, so the bad verdict is noted first, and a pass replaces it.
    return check.isEmpty()
        ? check
        : List.of(
            StoredVerdicts.status(
                false, Value.of("it has not passed its check since it was changed")),
            check.get(0),
            StoredVerdicts.status(true, Value.none()));
  }

  public static StepCollector install(CurrentInstances instances, NodeInstance instance) {
    Node node = instances.layout().nodeOf(instance);
    InstanceState from = instances.stateOf(instance);
    StepCollector sequence = new StepCollector(node);
    if (from == STARTED) {
      return sequence;
    }

    if (!EnumSet.range(CREATING, STARTING).contains(from)) {
      // A state that was set by hand may have left the note of an earlier life.
      if (!from.isLive() && instances.hasNote(instance)) {
        sequence.add(CurrentInstances.UP_TO_DATE);
      }
      // An instance with nothing to run goes straight to started.
      if (!installOperations(node, instance).isEmpty()) {
        sequence.set(INITIALIZING);
      }
    }
    bringUp(sequence, node, instance, from);
    StoredVerdicts.installed(instances.systemProperties().apply(instance.id()))
        .forEach(sequence::add);
    return sequence.set(STARTED);
  }

  /** All that an install from the beginning runs. */
  public static List<Step.RunOperation> installOperations(Node node, NodeInstance instance) {
    return bringUp(new StepCollector(node), node, instance, UNINITIALIZED).operations();
  }

  private static StepCollector bringUp(
      StepCollector sequence, Node node, NodeInstance instance, InstanceState from) {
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

  /** Unlike other clean-ups, its {@code delete} must succeed, or there could be two resources. */
  private static Step.RunOperation create(Node node) {
    List<Step.RunOperation> undo =
        Stream.of(
                Step.run(UninstallSteps.DELETE),
                Step.run(LIFECYCLE + "postdelete").withOnFailure(Step.OnFailure.IGNORE))
            .filter(step -> step.mappingIn(node).isPresent())
            .toList();
    String name = LIFECYCLE + "create";
    return new Step.RunOperation(
        name, Optional.empty(), Value.Dict.EMPTY, Step.OnFailure.RETRY, false, undo);
  }

  /** A child's install goes on from where it failed. To stop its node first would uninstall it. */
  private static Step.RunOperation start(Node node) {
    Step.RunOperation start = Step.run(LIFECYCLE + "start");
    return ChildNodes.includes(node)
        ? start
        : start.withCleanUp(
            UninstallSteps.halt(new StepCollector(node, Step.OnFailure.IGNORE), node).operations());
  }

  public static List<Step> establish(Node node, List<Link> links) {
    return new StepCollector(node).relate("establish", links).steps();
  }

  /** Whether the node has an operation of its own to heal with. */
  public static boolean canHeal(Node node) {
    return node.operations().containsKey(LIFECYCLE + "heal");
  }

  public static StepCollector heal(Node node) {
    return new StepCollector(node)
        .run(LIFECYCLE + "preheal")
        .run(LIFECYCLE + "heal")
        .run(LIFECYCLE + "postheal");
  }
}
