package dev.orrery.engine.instance.state;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.property.PropertyChange;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.pcollections.PMap;
import org.pcollections.TreePMap;

/**
 * All that a node instance's stream says. What it did in earlier executions is forgotten, so the
 * state does not grow with the history.
 *
 * @param life changes whenever it is deleted, or begins to be installed
 * @param execution the latest execution that it took part in
 * @param progress in that execution's segments
 * @param answers by segment, its answer to the latest attempt that wanted to change it from outside
 * @param proposal its attempt that waits for such an answer from another instance
 */
public record Instance(
    InstanceState state,
    int life,
    Value.Dict properties,
    Value.Dict systemProperties,
    int execution,
    PMap<SegmentId, SegmentProgress> progress,
    PMap<SegmentId, Answer> answers,
    Optional<InstanceEvent.OperationProposed> proposal) {

  public static final Instance NEW =
      new Instance(
          InstanceState.UNINITIALIZED,
          0,
          Value.Dict.EMPTY,
          Value.Dict.EMPTY,
          0,
          TreePMap.empty(),
          TreePMap.empty(),
          Optional.empty());

  /**
   * Whether another instance's changes were applied.
   *
   * @param checkpoint as {@link InstanceEvent.OperationProposed#checkpoint}
   */
  public record Answer(AttemptId attempt, Optional<Integer> checkpoint, boolean applied) {
    public boolean isTo(InstanceEvent.OperationProposed proposal) {
      return attempt.equals(proposal.attempt()) && checkpoint.equals(proposal.checkpoint());
    }

    /** Whether it was given before that proposal was made. An attempt's outcome comes last. */
    public boolean precedes(AttemptId other, Optional<Integer> itsCheckpoint) {
      return other.equals(attempt)
          ? checkpoint.orElse(Integer.MAX_VALUE) < itsCheckpoint.orElse(Integer.MAX_VALUE)
          : other.isAfter(attempt);
    }
  }

  public SegmentProgress progressIn(SegmentId segment) {
    return progress.getOrDefault(segment, SegmentProgress.NONE);
  }

  /** The paths that a proposal will write, and that nobody else may write until then. */
  public List<ValuePath> reserved() {
    return proposal
        .map(proposed -> proposed.own().stream().map(PropertyChange::path).toList())
        .orElse(List.of());
  }

  Instance in(InstanceState entered) {
    boolean anew = entered != state && (entered == InstanceState.INITIALIZING || !entered.isLive());
    return new Instance(
        entered,
        anew ? life + 1 : life,
        properties,
        systemProperties,
        execution,
        progress,
        answers,
        proposal);
  }

  Instance with(List<PropertyChange> changes) {
    Value.Dict changed = PropertyChange.applyAll(changes, properties);
    return new Instance(
        state, life, changed, systemProperties, execution, progress, answers, proposal);
  }

  Instance noting(Value.Dict values, List<String> removed) {
    Value.Dict noted = systemProperties.withAll(values);
    for (String key : removed) {
      noted = noted.without(key);
    }
    return new Instance(state, life, properties, noted, execution, progress, answers, proposal);
  }

  Instance advancing(StepId step, UnaryOperator<SegmentProgress> change) {
    SegmentId segment = step.segmentId();
    Instance now = during(step.execution());
    SegmentProgress changed = change.apply(now.progressIn(segment).from(step.index()));
    return new Instance(
        state,
        life,
        properties,
        systemProperties,
        now.execution,
        now.progress.plus(segment, changed),
        now.answers,
        proposal);
  }

  Instance answering(Answer answer) {
    SegmentId segment = answer.attempt().segmentId();
    Instance now = during(segment.execution());
    return new Instance(
        state,
        life,
        properties,
        systemProperties,
        now.execution,
        now.progress,
        now.answers.plus(segment, answer),
        proposal);
  }

  Instance proposing(Optional<InstanceEvent.OperationProposed> proposed) {
    return new Instance(
        state, life, properties, systemProperties, execution, progress, answers, proposed);
  }

  /** After the attempt's outcome, which also settles its proposal. */
  Instance ending(AttemptId attempt, UnaryOperator<SegmentProgress> change) {
    return advancing(attempt.step(), change).settling(attempt);
  }

  Instance settling(AttemptId attempt) {
    return proposing(proposal.filter(open -> !open.attempt().equals(attempt)));
  }

  private Instance during(int number) {
    return number == execution
        ? this
        : new Instance(
            state,
            life,
            properties,
            systemProperties,
            number,
            TreePMap.empty(),
            TreePMap.empty(),
            proposal);
  }
}
