package dev.orrery.spi.workflow;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationRef;
import dev.orrery.api.Refusal;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.operate.OperationName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One thing that an instance does. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "do")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Step.SetState.class, name = "set-state"),
  @JsonSubTypes.Type(value = Step.SetProperties.class, name = "set-properties"),
  @JsonSubTypes.Type(value = Step.SetSystemProperties.class, name = "set-system-properties"),
  @JsonSubTypes.Type(value = Step.Announce.class, name = "announce"),
  @JsonSubTypes.Type(value = Step.RunOperation.class, name = "run-operation")
})
public sealed interface Step {
  static SetState set(InstanceState state) {
    return new SetState(state);
  }

  /**
   * Runs an operation of the instance's node. Its name is a full one, or the end of one, such as
   * {@code stop} or {@code admin.dump}. The journal and the phase's result have the full name.
   */
  static RunOperation run(String operation) {
    return new RunOperation(
        operation, Optional.empty(), Value.Dict.EMPTY, OnFailure.RETRY, false, List.of());
  }

  /** Runs one side of an operation of one of the instance's relationships. */
  static RunOperation run(String operation, Link link, Side side) {
    return new RunOperation(
        operation,
        Optional.of(new Along(link, side)),
        Value.Dict.EMPTY,
        OnFailure.RETRY,
        false,
        List.of());
  }

  /** Runs an operation on the node, or on the side of a relationship, that {@code place} names. */
  static RunOperation runAt(OperationRef place, String operation) {
    return place
        .relationship()
        .map(at -> run(operation, new Link(at.index(), at.targetId()), at.side()))
        .orElseGet(() -> run(operation));
  }

  /** Puts the instance in a state. */
  record SetState(InstanceState state) implements Step {}

  /** Sets some runtime properties and removes others. */
  record SetProperties(Value.Dict values, List<String> removed) implements Step {
    public SetProperties {
      removed = List.copyOf(removed);
    }
  }

  /**
   * Sets and removes what workflows note about an instance. Operations do not see these. A cancel
   * does not stop this step, once all that it waits for is done.
   */
  record SetSystemProperties(Value.Dict values, List<String> removed) implements Step {
    public SetSystemProperties {
      removed = List.copyOf(removed);
    }
  }

  /** Journals a message, for people. */
  record Announce(String message) implements Step {}

  /**
   * Runs an operation, which the plan must map.
   *
   * @param inputs added to the plan's inputs, or put in their place
   * @param untilTrue whether to repeat it, with no limit, until it returns a true value
   * @param cleanUp what runs first when a resume must run it again
   */
  record RunOperation(
      String name,
      Optional<Along> along,
      Value.Dict inputs,
      OnFailure onFailure,
      boolean untilTrue,
      List<RunOperation> cleanUp)
      implements Step {
    public RunOperation {
      cleanUp = List.copyOf(cleanUp);
    }

    public RunOperation withInputs(Value.Dict more) {
      return new RunOperation(name, along, inputs.withAll(more), onFailure, untilTrue, cleanUp);
    }

    public RunOperation withOnFailure(OnFailure policy) {
      return new RunOperation(name, along, inputs, policy, untilTrue, cleanUp);
    }

    public RunOperation repeatedUntilTrue() {
      return new RunOperation(name, along, inputs, onFailure, true, cleanUp);
    }

    /** With operations that undo what a failed attempt left. Their own failures are ignored. */
    public RunOperation withCleanUp(List<RunOperation> steps) {
      List<RunOperation> ignoring =
          steps.stream().map(each -> each.withOnFailure(OnFailure.IGNORE)).toList();
      return new RunOperation(name, along, inputs, onFailure, untilTrue, ignoring);
    }

    /** This operation as a step of that instance. */
    public OperationRef on(String instanceId) {
      return new OperationRef(
          instanceId,
          name,
          along.map(
              each ->
                  new OperationRef.Across(
                      each.link().relationship(), each.link().targetId(), each.side())));
    }

    /**
     * What the plan maps this operation to, as a step of an instance of {@code node}.
     *
     * @throws Refusal if its name is short, and fits several operations
     */
    public Optional<Operation> mappingIn(Node node) {
      return OperationName.meantBy(this, node).map(choicesIn(node)::get);
    }

    /** The mapped operations of that node, or of this side of its relationship, by full name. */
    public Map<String, Operation> choicesIn(Node node) {
      return along.isPresent() ? along.get().operationsOf(node) : node.operations();
    }
  }

  /** One side of one of the instance's relationships. */
  record Along(Link link, Side side) {
    private Map<String, Operation> operationsOf(Node source) {
      Relationship relationship = source.relationships().get(link.relationship());
      return side == Side.SOURCE
          ? relationship.sourceOperations()
          : relationship.targetOperations();
    }
  }

  /** What follows a failed attempt. */
  enum OnFailure {
    /** Retry within the limit, then stop the segment. */
    RETRY,
    /** Stop the segment at once. */
    STOP,
    /** Go on with the next step at once. */
    IGNORE;

    /** The name in a stored schedule. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
