package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Collects one instance's steps, and leaves out the operations that its node does not map. */
public final class StepCollector {
  static final String INTERFACES = "cloudify.interfaces.";
  public static final String LIFECYCLE = "cloudify.interfaces.lifecycle.";
  public static final String RELATIONSHIP = "cloudify.interfaces.relationship_lifecycle.";

  private final Node node;
  private final Step.OnFailure onFailure;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, Integer> ends = new HashMap<>();

  /** One whose operations are retried. */
  public StepCollector(Node node) {
    this(node, Step.OnFailure.RETRY);
  }

  public StepCollector(Node node, Step.OnFailure onFailure) {
    this.node = node;
    this.onFailure = onFailure;
  }

  public StepCollector set(InstanceState state) {
    steps.add(Step.set(state));
    return this;
  }

  StepCollector add(Step step) {
    steps.add(step);
    return this;
  }

  public StepCollector run(String operation) {
    return run(Step.run(operation));
  }

  public StepCollector run(Step.RunOperation step) {
    if (step.mappingIn(node).isPresent()) {
      steps.add(step.withOnFailure(onFailure));
    }
    ends.put(step.name(), steps.size());
    return this;
  }

  /** An operation with the states around it, which are left out when it is. */
  public StepCollector run(
      InstanceState during, Step.RunOperation operation, Optional<InstanceState> after) {
    if (operation.mappingIn(node).isPresent()) {
      set(during).run(operation);
      after.ifPresent(this::set);
    }
    ends.put(operation.name(), steps.size());
    return this;
  }

  /** Both sides of a relationship operation, along each link in turn. */
  public StepCollector relate(String operation, List<Link> links) {
    String name = RELATIONSHIP + operation;
    for (Link link : links) {
      boolean turned = node.relationships().get(link.relationship()).targetFirst().contains(name);
      run(Step.run(name, link, turned ? Side.TARGET : Side.SOURCE))
          .run(Step.run(name, link, turned ? Side.SOURCE : Side.TARGET));
    }
    return this;
  }

  public List<Step> steps() {
    return steps;
  }

  /** The operations among its steps. */
  List<Step.RunOperation> operations() {
    return steps.stream()
        .filter(Step.RunOperation.class::isInstance)
        .map(Step.RunOperation.class::cast)
        .toList();
  }

  /** How many steps are done when this operation is over; 0 if it was over before the first. */
  int endOf(String operation) {
    return ends.getOrDefault(operation, 0);
  }
}
