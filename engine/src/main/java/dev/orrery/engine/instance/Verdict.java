package dev.orrery.engine.instance;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.property.Change;
import dev.orrery.spi.plugin.Cursor;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the engine makes of an attempt's outcome. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Verdict.Succeeded.class, name = "succeeded"),
  @JsonSubTypes.Type(value = Verdict.Failed.class, name = "failed"),
  @JsonSubTypes.Type(value = Verdict.Rescheduled.class, name = "rescheduled"),
  @JsonSubTypes.Type(value = Verdict.Awaiting.class, name = "awaiting"),
  @JsonSubTypes.Type(value = Verdict.Abandoned.class, name = "abandoned"),
  @JsonSubTypes.Type(value = Verdict.Continuing.class, name = "continuing")
})
public sealed interface Verdict {
  /** The event that records this verdict together with the attempt's own changes. */
  InstanceEvent on(AttemptId attempt, List<Change> changes, Instant at);

  /** The segment's progress after this verdict on its current step. */
  Progress advance(Progress before);

  /** The step is done. */
  record Succeeded(Value result) implements Verdict {
    @Override
    public InstanceEvent on(AttemptId attempt, List<Change> changes, Instant at) {
      return new InstanceEvent.OperationSucceeded(attempt, result, changes, at);
    }

    @Override
    public Progress advance(Progress before) {
      return (result instanceof Value.Null ? before : before.noting(this)).nextStep();
    }
  }

  /** The step has failed for good. The segment goes on only if that is {@code ignored}. */
  record Failed(String message, boolean ignored) implements Verdict {
    @Override
    public InstanceEvent on(AttemptId attempt, List<Change> changes, Instant at) {
      return new InstanceEvent.OperationFailed(attempt, message, ignored, changes, at);
    }

    @Override
    public Progress advance(Progress before) {
      Progress noted = before.noting(this);
      return ignored ? noted.nextStep() : noted.with(new Progress.Failed());
    }
  }

  /** The step will be tried again. Only a {@code counted} retry brings the limit closer. */
  record Rescheduled(String message, Instant until, boolean counted) implements Verdict {
    @Override
    public InstanceEvent on(AttemptId attempt, List<Change> changes, Instant at) {
      return new InstanceEvent.OperationRescheduled(attempt, message, until, counted, changes, at);
    }

    @Override
    public Progress advance(Progress before) {
      return (counted ? before.retried() : before).with(new Progress.Waiting(until));
    }
  }

  /** The step waits for a time, or for another deployment's news. That is no retry. */
  record Awaiting(String message, Instant since, Instant until, Optional<Cursor> cursor)
      implements Verdict {
    @Override
    public InstanceEvent on(AttemptId attempt, List<Change> changes, Instant at) {
      return new InstanceEvent.OperationAwaiting(
          attempt, message, since, until, cursor, changes, at);
    }

    @Override
    public Progress advance(Progress before) {
      return before.awaiting(since, new Progress.Awaiting(until, cursor));
    }
  }

  /** A crash or a kill cut the attempt off. If the execution goes on, the step runs again. */
  record Abandoned(String message) implements Verdict {
    @Override
    public InstanceEvent on(AttemptId attempt, List<Change> changes, Instant at) {
      return new InstanceEvent.OperationAbandoned(attempt, message, changes, at);
    }

    @Override
    public Progress advance(Progress before) {
      return before.with(new Progress.Interrupted());
    }
  }

  /** The attempt runs on. Only the proposal for a checkpoint has this, with a number that grows. */
  record Continuing(int checkpoint) implements Verdict {
    @Override
    public InstanceEvent on(AttemptId attempt, List<Change> changes, Instant at) {
      return new InstanceEvent.OperationCheckpointed(attempt, changes, at);
    }

    @Override
    public Progress advance(Progress before) {
      return before;
    }
  }
}
