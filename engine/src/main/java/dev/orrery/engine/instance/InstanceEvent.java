package dev.orrery.engine.instance;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.journal.EventCodec;
import dev.orrery.engine.journal.StoredAs;
import dev.orrery.engine.property.Change;
import dev.orrery.engine.property.Writes;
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
  default List<Change> changes() {
    return List.of();
  }

  Instance evolve(Instance before);

  /** A step put the instance in a state. */
  @StoredAs("state-changed")
  record StateChanged(StepId step, InstanceState state, Instant at) implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.in(state).advancing(step, Progress::nextStep);
    }
  }

  /** A step set runtime properties. */
  @StoredAs("properties-set")
  record PropertiesSet(StepId step, List<Change> changes, Instant at) implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.with(changes).advancing(step, Progress::nextStep);
    }
  }

  /** A step set what workflows note about the instance. */
  @StoredAs("system-properties-set")
  record SystemPropertiesSet(StepId step, Value.Dict values, List<String> removed, Instant at)
      implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.noting(values, removed).advancing(step, Progress::nextStep);
    }
  }

  /** A step said something. */
  @StoredAs("announced")
  record Announced(StepId step, String message, Instant at) implements InstanceEvent {
    @Override
    public Instance evolve(Instance before) {
      return before.advancing(step, Progress::nextStep);
    }
  }

  /** The target of a relationship has run its side of one of this instance's steps. */
  @StoredAs("target-answered")
  record TargetAnswered(StepId step, String targetId, Verdict verdict, Instant at)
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
  record OperationCheckpointed(AttemptId attempt, List<Change> changes, Instant at)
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
      Verdict verdict,
      List<Change> own,
      String otherId,
      Writes other,
      Instant at)
      implements OfAttempt {
    /** Tells an attempt's proposals apart. That of its outcome has none. */
    public Optional<Integer> checkpoint() {
      return verdict instanceof Verdict.Continuing running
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
      List<Change> changes,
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
    Progress advance(Progress before);

    @Override
    default Instance evolve(Instance before) {
      return before.with(changes()).ending(attempt(), this::advance);
    }
  }

  /** See {@link Verdict.Succeeded}. */
  @StoredAs("operation-succeeded")
  record OperationSucceeded(AttemptId attempt, Value result, List<Change> changes, Instant at)
      implements Ending {
    @Override
    public Progress advance(Progress before) {
      return new Verdict.Succeeded(result).advance(before);
    }
  }

  /** See {@link Verdict.Failed}. */
  @StoredAs("operation-failed")
  record OperationFailed(
      AttemptId attempt, String message, boolean ignored, List<Change> changes, Instant at)
      implements Ending {
    @Override
    public Progress advance(Progress before) {
      return new Verdict.Failed(message, ignored).advance(before);
    }
  }

  /** See {@link Verdict.Rescheduled}. */
  @StoredAs("operation-rescheduled")
  record OperationRescheduled(
      AttemptId attempt,
      String message,
      Instant until,
      boolean counted,
      List<Change> changes,
      Instant at)
      implements Ending {
    @Override
    public Progress advance(Progress before) {
      return new Verdict.Rescheduled(message, until, counted).advance(before);
    }
  }

  /** See {@link Verdict.Awaiting}. */
  @StoredAs("operation-awaiting")
  record OperationAwaiting(
      AttemptId attempt,
      String message,
      Instant since,
      Instant until,
      Optional<Cursor> cursor,
      List<Change> changes,
      Instant at)
      implements Ending {
    @Override
    public Progress advance(Progress before) {
      return new Verdict.Awaiting(message, since, until, cursor).advance(before);
    }
  }

  /** See {@link Verdict.Abandoned}. */
  @StoredAs("operation-abandoned")
  record OperationAbandoned(AttemptId attempt, String message, List<Change> changes, Instant at)
      implements Ending {
    @Override
    public Progress advance(Progress before) {
      return new Verdict.Abandoned(message).advance(before);
    }
  }

  /**
   * The attempt met another writer. Its writes to these paths are dropped, and it runs again with
   * no retry counted. Only journals of format 1 have it; see {@link Conflict}.
   */
  @StoredAs("operation-discarded")
  record OperationDiscarded(
      AttemptId attempt, List<ValuePath> ownPaths, List<ValuePath> otherPaths, Instant at)
      implements Ending {
    @Override
    public Progress advance(Progress before) {
      return before.with(new Progress.Ready());
    }
  }
}
