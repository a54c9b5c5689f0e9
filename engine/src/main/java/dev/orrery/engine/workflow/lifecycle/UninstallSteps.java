package dev.orrery.engine.workflow.lifecycle;

import static dev.orrery.api.InstanceState.CONFIGURED;
import static dev.orrery.api.InstanceState.CONFIGURING;
import static dev.orrery.api.InstanceState.CREATING;
import static dev.orrery.api.InstanceState.DELETED;
import static dev.orrery.api.InstanceState.DELETING;
import static dev.orrery.api.InstanceState.STARTING;
import static dev.orrery.api.InstanceState.STOPPED;
import static dev.orrery.api.InstanceState.STOPPING;
import static dev.orrery.api.InstanceState.UNINITIALIZED;
import static dev.orrery.engine.workflow.lifecycle.StepCollector.INTERFACES;
import static dev.orrery.engine.workflow.lifecycle.StepCollector.LIFECYCLE;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** The steps that take one instance down, under the revision that made it. */
public final class UninstallSteps {
  public static final String DELETE = LIFECYCLE + "delete";

  private final CurrentInstances instances;
  private final NodeInstance instance;
  private final FailurePolicy policy;
  private final boolean containerIsDeleted;
  private final Optional<PlanRevision> revision;
  private final Node node;

  UninstallSteps(
      CurrentInstances instances,
      NodeInstance instance,
      FailurePolicy policy,
      boolean containerIsDeleted) {
    this.instances = instances;
    this.instance = instance;
    this.policy = policy;
    this.containerIsDeleted = containerIsDeleted;
    this.revision = instances.madeUnder(instance.id());
    this.node =
        revision.map(instances.earlierLayouts()).orElse(instances.layout()).nodeOf(instance);
  }

  /** Whether the state is in the middle of an operation that {@link #rollback} undoes or ends. */
  public static boolean isUnresolved(InstanceState state) {
    return state == CREATING || state == CONFIGURING || state == STARTING || state == DELETING;
  }

  public NodeInstance instance() {
    return instance;
  }

  public List<Step> uninstall() {
    return uninstall(instances.stateOf(instance));
  }

  private List<Step> uninstall(InstanceState from) {
    List<Step> steps = new ArrayList<>();

    if (!EnumSet.of(UNINITIALIZED, CONFIGURED, STOPPED, DELETING, DELETED).contains(from)) {
      steps.addAll(stop(policy));
      steps.add(Step.set(STOPPED));
    }
    if (from.isLive()) {
      steps.addAll(delete(policy));
    }
    if (from != DELETED) {
      steps.add(Step.set(DELETED));
    }
    return steps;
  }

  /** Undoes the unfinished part of an install. It has no steps unless the state is unresolved. */
  public List<Step> rollback() {
    InstanceState from = instances.stateOf(instance);
    if (!isUnresolved(from)) {
      return List.of();
    }
    List<Step> steps =
        from == STARTING ? stop(policy.ignoringOthers()) : delete(policy.ignoringOthers());
    steps.add(Step.set(from == STARTING ? CONFIGURED : UNINITIALIZED));
    return steps;
  }

  /** Rolls back what is half made, and uninstalls whatever is live after that. */
  public List<Step> rollbackAndUninstall() {
    InstanceState from = instances.stateOf(instance);
    List<Step> steps = new ArrayList<>(rollback());
    if (from == STARTING) {
      steps.addAll(uninstall(CONFIGURED));
    } else if (from.isLive() && !isUnresolved(from)) {
      steps.addAll(uninstall(from));
    }
    return steps;
  }

  private List<Step> stop(FailurePolicy failures) {
    StepCollector sequence =
        new StepCollector(node, failures.ofOthers())
            .set(STOPPING)
            .run(INTERFACES + "validation.delete")
            .run(INTERFACES + "monitoring.stop");
    return under(revision, halt(sequence, node));
  }

  static StepCollector halt(StepCollector sequence, Node node) {
    sequence.run(LIFECYCLE + "prestop");
    if (node.isHost()) {
      sequence
          .run(INTERFACES + "monitoring_agent.stop")
          .run(INTERFACES + "monitoring_agent.uninstall");
    }
    return sequence.run(LIFECYCLE + "stop");
  }

  private List<Step> delete(FailurePolicy failures) {
    // What a deleted container held is gone with it, so there a failure leaves nothing behind.
    Step.OnFailure ofDelete =
        containerIsDeleted && failures.ofOthers() == Step.OnFailure.IGNORE
            ? Step.OnFailure.IGNORE
            : failures.ofDelete();
    List<Step> steps = unlink(instances, instance, instance.links(), failures.ofOthers());
    StepCollector deletion =
        new StepCollector(node, ofDelete).run(DELETING, Step.run(DELETE), Optional.empty());
    StepCollector rest = new StepCollector(node, failures.ofOthers()).run(LIFECYCLE + "postdelete");
    steps.addAll(under(revision, deletion));
    steps.addAll(under(revision, rest));
    steps.addAll(new PendingInstanceWork(instances).deleted(instance));
    if (instances.hasNote(instance)) {
      steps.add(CurrentInstances.UP_TO_DATE);
    }
    return steps;
  }

  /** Last first. A link that one of its ends was made with is unlinked under that revision. */
  static List<Step> unlink(
      CurrentInstances instances, NodeInstance source, List<Link> links, Step.OnFailure onFailure) {
    List<Step> steps = new ArrayList<>();
    for (Link link : InstanceLinks.lastRelationshipFirst(links)) {
      Optional<PlanRevision> revision =
          instances.madeUnder(source.id()).or(() -> instances.madeUnder(link.targetId()));
      Layout then = revision.map(instances.earlierLayouts()).orElse(instances.layout());
      Optional<Link> same =
          revision.flatMap(any -> InstanceLinks.sameIn(then, instances.layout(), source, link));
      Node node = (same.isPresent() ? then : instances.layout()).nodeOf(source);
      steps.addAll(
          under(
              revision.filter(any -> same.isPresent()),
              new StepCollector(node, onFailure).relate("unlink", List.of(same.orElse(link)))));
    }
    return steps;
  }

  private static List<Step> under(Optional<PlanRevision> revision, StepCollector sequence) {
    List<Step> steps = new ArrayList<>(sequence.steps());
    revision.ifPresent(then -> steps.replaceAll(then::applyTo));
    return steps;
  }
}
