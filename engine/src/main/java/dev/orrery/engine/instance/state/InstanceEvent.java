package dev.orrery.engine.instance.state;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.property.PropertyChange;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StoredAs;
import dev.orrery.spi.plugin.Cursor;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a node instance journals. */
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

  /** A step put the instance in a state. */
  @StoredAs("state-changed")
  record StateChanged(StepId step, InstanceState state, Instant at) implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.in(state).advancing(step, SegmentProgress::nextStep);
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
  }

  /** A step set what workflows note about the instance. */
  @StoredAs("system-properties-set")
  record SystemPropertiesSet(StepId step, Value.Dict values, List<String> removed, Instant at)
      implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.noting(values, removed).advancing(step, SegmentProgress::nextStep);
    }
  }

  /** A step said something. */
  @StoredAs("announced")
  record Announced(StepId step, String message, Instant at) implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.advancing(step, SegmentProgress::nextStep);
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
  }

  /** An event about one attempt. */
  sealed interface OfAttempt extends InstanceEvent {
    AttemptId attempt();

    @Override
    default StepId step() {
      return attempt().step();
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
  }

  /** A running attempt stored its changes so far: none, if the other end refused its own. */
  @StoredAs("operation-checkpointed")
  record OperationCheckpointed(AttemptId attempt, List<PropertyChange> changes, Instant at)
      implements OfAttempt {
    @Override
    public Instance evolve(Instance before) {
      return before.with(changes).settling(attempt);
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
  }

  /** An attempt's one outcome. It holds the changes too, so that a crash cannot part the two. */
  sealed interface Ending extends OfAttempt {
    SegmentProgress advance(SegmentProgress before);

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
  }
}
