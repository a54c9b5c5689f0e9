package dev.orrery.dsl.api.tosca;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.json.ToscaWorkflowCodec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An imperative workflow of a TOSCA template, with its names resolved.
 *
 * @param steps each stands after all that name it
 */
public record ToscaWorkflow(String name, List<Targets> preconditions, List<Step> steps) {
  /** Stands before the name of a workflow's input, in a {@code get_input} of an activity. */
  public static final String PARAMETER = "tosca.workflow";

  /** Reads the one that is this workflow's body. */
  public static ToscaWorkflow of(WorkflowDefinition definition) {
    return ToscaWorkflowCodec.read(definition.body());
  }

  /** The nodes that a step or a precondition is about, each with its condition, if it has one. */
  public record Targets(Map<String, Optional<Condition>> byNode) {
    public Optional<Condition> conditionOn(String node) {
      return byNode.getOrDefault(node, Optional.empty());
    }
  }

  /** One step. Its followers are absent if the template has no such key. */
  public record Step(
      String name,
      Targets targets,
      List<Activity> activities,
      Optional<List<String>> onSuccess,
      Optional<List<String>> onFailure) {}

  /** One thing that a step does. */
  public sealed interface Activity {}

  /** Sets a state, which has the engine's name for it. */
  public record SetState(String state) implements Activity {}

  /** Runs the generated install or uninstall on the step's targets. */
  public record Delegate(boolean deploys) implements Activity {}

  /** Runs another workflow's steps. */
  public record Inline(String workflow, Value.Dict inputs) implements Activity {}

  /** Calls an operation, on each target that implements it. */
  public record CallOperation(List<Call> calls) implements Activity {}

  /** An operation of a node, or of one of its relationships. */
  public record Call(
      String node, String operation, Value.Dict inputs, Optional<RelationshipEnd> end) {}

  /** One side of a relationship, which is given by its index among its node's. */
  public record RelationshipEnd(int relationship, boolean isTarget) {}

  /** A step's filter or a workflow's precondition, for one node. */
  public sealed interface Condition {}

  /** How many of its parts a compound condition needs. */
  public enum Quantifier {
    ALL,
    ANY,
    NONE
  }

  /** A condition that is made of others. With no parts, it holds. */
  public record Compound(Quantifier quantifier, List<Condition> parts) implements Condition {}

  /**
   * Constraints on an attribute.
   *
   * @param value the call that reads the attribute, as written
   */
  public record Assertion(String attribute, Value value, String type, List<Constraint> constraints)
      implements Condition {}
}
