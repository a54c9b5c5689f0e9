package dev.orrery.engine.instance.state;

import dev.orrery.api.Digest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationRef;
import dev.orrery.api.audit.Attempt;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.property.PropertyChange;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StoredAs;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.workflow.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a node instance journals. What every reader must know of an event is an abstract method
 * here, so that a new event does not compile until it has answered each.
 */
public sealed interface InstanceEvent {
  EventCodec<InstanceEvent> CODEC = new EventCodec<>(InstanceEvent.class);

  /** The step of a journaled schedule that this came of. */
  StepId step();

  Instant at();

  /** What this event does to the instance's runtime properties. */
  default List<PropertyChange> changes() {
    return List.of();
  }

  Instance evolve(Instance before);

  /** Its text in lists of events, given its segment's progress after it. */
  EventMessage describe(SegmentProgress progress);

  /** Tells the audit whether that step of a schedule can lead to this event. */
  boolean followsFrom(Step due);

  private static EventMessage changed(List<PropertyChange> changes) {
    List<ValuePath> paths = changes.stream().map(PropertyChange::path).toList();
    return EventMessage.debug("changed " + (paths.isEmpty() ? "nothing" : listed(paths)));
  }

  private static String listed(List<ValuePath> paths) {
    return paths.stream().map(ValuePath::toString).distinct().collect(Collectors.joining(", "));
  }

  /** A step put the instance in a state. */
  @StoredAs("state-changed")
  record StateChanged(StepId step, InstanceState state, Instant at) implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.in(state).advancing(step, SegmentProgress::nextStep);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.info(state.label());
    }

    @Override
    public boolean followsFrom(Step due) {
      return due.equals(Step.set(state));
    }
  }

  /** A step set runtime properties. */
  @StoredAs("properties-set")
  record PropertiesSet(StepId step, List<PropertyChange> changes, Instant at)
      implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.with(changes).advancing(step, SegmentProgress::nextStep);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return changed(changes);
    }

    @Override
    public boolean followsFrom(Step due) {
      return due instanceof Step.SetProperties set
          && Set.copyOf(changes).equals(Set.copyOf(PropertyChange.of(set.values(), set.removed())));
    }
  }

  /** A step set what workflows note about the instance. */
  @StoredAs("system-properties-set")
  record SystemPropertiesSet(StepId step, Value.Dict values, List<String> removed, Instant at)
      implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.noting(values, removed).advancing(step, SegmentProgress::nextStep);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.debug(
          Stream.concat(
                  values.entries().keySet().stream().map(key -> "noted " + key),
                  removed.stream().map(key -> "cleared " + key))
              .collect(Collectors.joining(", ")));
    }

    @Override
    public boolean followsFrom(Step due) {
      return due.equals(new Step.SetSystemProperties(values, removed));
    }
  }

  /** A step said something. */
  @StoredAs("announced")
  record Announced(StepId step, String message, Instant at) implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.advancing(step, SegmentProgress::nextStep);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.info(message);
    }

    @Override
    public boolean followsFrom(Step due) {
      return due.equals(new Step.Announce(message));
    }
  }

  /** The target of a relationship has run its side of one of this instance's steps. */
  @StoredAs("target-answered")
  record TargetAnswered(StepId step, String targetId, AttemptResult verdict, Instant at)
      implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.advancing(step, verdict::advance);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.debug("the target " + targetId + " has run its side");
    }

    @Override
    public boolean followsFrom(Step due) {
      return due instanceof Step.RunOperation;
    }
  }

  /** An event about one attempt. */
  sealed interface OfAttempt extends InstanceEvent {
    AttemptId attempt();

    @Override
    default StepId step() {
      return attempt().step();
    }

    @Override
    default boolean followsFrom(Step due) {
      return due instanceof Step.RunOperation;
    }
  }

  /** Durable before the plugin is called. */
  @StoredAs("operation-started")
  record OperationStarted(AttemptId attempt, OperationRef operation, Instant at)
      implements OfAttempt {
    @Override
    public Instance evolve(Instance before) {
      return before.advancing(step(), progress -> progress.running(attempt.number(), operation));
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      int retries = progress.retries();
      return EventMessage.info(retries == 0 ? "started" : "started (retry " + retries + ")");
    }
  }

  /**
   * Names what the functions in an attempt's inputs gave. It is written together with the attempt's
   * outcome, or with the proposal of that.
   */
  @StoredAs("inputs-recorded")
  record InputsRecorded(AttemptId attempt, Digest inputs, Instant at) implements OfAttempt {
    @Override
    public Instance evolve(Instance before) {
      return before;
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.debug("recorded its inputs");
    }
  }

  /** A running attempt stored its changes so far: none, if the other end refused its own. */
  @StoredAs("operation-checkpointed")
  record OperationCheckpointed(AttemptId attempt, List<PropertyChange> changes, Instant at)
      implements OfAttempt {
    @Override
    public Instance evolve(Instance before) {
      return before.with(changes).settling(attempt);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return changed(changes);
    }
  }

  /**
   * An attempt that wrote to the other end has run, or wants a checkpoint. Nothing changes until
   * that end has answered, so both ends change or neither does.
   */
  @StoredAs("operation-proposed")
  record OperationProposed(
      AttemptId attempt,
      AttemptResult verdict,
      List<PropertyChange> own,
      String otherId,
      PropertyWrites other,
      Instant at)
      implements OfAttempt {
    /** Tells an attempt's proposals apart. That of its outcome has none. */
    public Optional<Integer> checkpoint() {
      return verdict instanceof AttemptResult.Continuing running
          ? Optional.of(running.checkpoint())
          : Optional.empty();
    }

    @Override
    public Instance evolve(Instance before) {
      return before.proposing(Optional.of(this));
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.debug("asks " + otherId + " to change " + listed(other.paths()));
    }
  }

  /** This instance took the changes that an attempt of another proposed. */
  @StoredAs("changes-applied")
  record ChangesApplied(
      AttemptId attempt,
      Optional<Integer> checkpoint,
      OperationRef operation,
      List<PropertyChange> changes,
      Instant at)
      implements OfAttempt {
    @Override
    public Instance evolve(Instance before) {
      return before.with(changes).answering(new Instance.Answer(attempt, checkpoint, true));
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return changed(changes);
    }
  }

  /** It did not take them. Journaled, so that the same request never gets another answer. */
  @StoredAs("changes-refused")
  record ChangesRefused(
      AttemptId attempt, Optional<Integer> checkpoint, OperationRef operation, Instant at)
      implements OfAttempt {
    @Override
    public Instance evolve(Instance before) {
      return before.answering(new Instance.Answer(attempt, checkpoint, false));
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.debug("its changes were refused, as they met another writer's");
    }
  }

  /** An attempt's one outcome. It holds the changes too, so that a crash cannot part the two. */
  sealed interface Ending extends OfAttempt {
    SegmentProgress advance(SegmentProgress before);

    Summary summary();

    /** What a timeline shows of an outcome: its kind, and why it was no success. */
    record Summary(Attempt.Ending kind, Optional<String> cause) {}

    @Override
    default Instance evolve(Instance before) {
      return before.with(changes()).ending(attempt(), this::advance);
    }
  }

  /** See {@link AttemptResult.Succeeded}. */
  @StoredAs("operation-succeeded")
  record OperationSucceeded(
      AttemptId attempt, Value result, List<PropertyChange> changes, Instant at) implements Ending {
    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return new AttemptResult.Succeeded(result).advance(before);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.info("succeeded");
    }

    @Override
    public Summary summary() {
      return new Summary(Attempt.Ending.SUCCEEDED, Optional.empty());
    }
  }

  /** See {@link AttemptResult.Failed}. */
  @StoredAs("operation-failed")
  record OperationFailed(
      AttemptId attempt, String message, boolean ignored, List<PropertyChange> changes, Instant at)
      implements Ending {
    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return new AttemptResult.Failed(message, ignored).advance(before);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return ignored
          ? EventMessage.warning("failed, which is ignored: " + message)
          : EventMessage.failure("failed", message);
    }

    @Override
    public Summary summary() {
      return new Summary(Attempt.Ending.FAILED, Optional.of(message));
    }
  }

  /** See {@link AttemptResult.Rescheduled}. */
  @StoredAs("operation-rescheduled")
  record OperationRescheduled(
      AttemptId attempt,
      String message,
      Instant until,
      boolean counted,
      List<PropertyChange> changes,
      Instant at)
      implements Ending {
    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return new AttemptResult.Rescheduled(message, until, counted).advance(before);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      String delay = DurationText.of(Duration.between(at, until));
      return EventMessage.warning("will be retried in " + delay + " s: " + message);
    }

    @Override
    public Summary summary() {
      return new Summary(Attempt.Ending.RESCHEDULED, Optional.of(message));
    }
  }

  /** See {@link AttemptResult.Awaiting}. */
  @StoredAs("operation-awaiting")
  record OperationAwaiting(
      AttemptId attempt,
      String message,
      Instant since,
      Instant until,
      Optional<Cursor> cursor,
      List<PropertyChange> changes,
      Instant at)
      implements Ending {
    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return new AttemptResult.Awaiting(message, since, until, cursor).advance(before);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.info("waits: " + message);
    }

    @Override
    public Summary summary() {
      return new Summary(Attempt.Ending.RESCHEDULED, Optional.of(message));
    }
  }

  /** See {@link AttemptResult.Abandoned}. */
  @StoredAs("operation-abandoned")
  record OperationAbandoned(
      AttemptId attempt, String message, List<PropertyChange> changes, Instant at)
      implements Ending {
    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return new AttemptResult.Abandoned(message).advance(before);
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.warning("was " + message);
    }

    @Override
    public Summary summary() {
      return new Summary(Attempt.Ending.ABANDONED, Optional.of(message));
    }
  }

  /**
   * The attempt met another writer. Its writes to these paths are dropped, and it runs again with
   * no retry counted. Only journals of format 1 have it; see {@code WriteConflict}.
   */
  @StoredAs("operation-discarded")
  record OperationDiscarded(
      AttemptId attempt, List<ValuePath> ownPaths, List<ValuePath> otherPaths, Instant at)
      implements Ending {
    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return before.with(new SegmentProgress.Ready());
    }

    @Override
    public EventMessage describe(SegmentProgress progress) {
      return EventMessage.info(
          "will run again, as another operation changed what it read and wrote");
    }

    @Override
    public Summary summary() {
      return new Summary(
          Attempt.Ending.DISCARDED, Optional.of("another operation wrote the same property"));
    }
  }
}
