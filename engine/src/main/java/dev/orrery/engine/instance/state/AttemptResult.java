package dev.orrery.engine.instance.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.property.PropertyChange;
import dev.orrery.spi.plugin.Cursor;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What the engine makes of an attempt's outcome. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
@JsonSubTypes({
  @JsonSubTypes.Type(value = AttemptResult.Succeeded.class, name = "succeeded"),
  @JsonSubTypes.Type(value = AttemptResult.Failed.class, name = "failed"),
  @JsonSubTypes.Type(value = AttemptResult.Rescheduled.class, name = "rescheduled"),
  @JsonSubTypes.Type(value = AttemptResult.Awaiting.class, name = "awaiting"),
  @JsonSubTypes.Type(value = AttemptResult.Abandoned.class, name = "abandoned"),
  @JsonSubTypes.Type(value = AttemptResult.Continuing.class, name = "continuing")
})
public sealed interface AttemptResult {
  /** The event that records this result together with the attempt's own changes. */
  InstanceEvent on(AttemptId attempt, List<PropertyChange> changes, Instant at);

  /** The segment's progress after this result on its current step. */
  SegmentProgress advance(SegmentProgress before);

  /** The step is done. */
  record Succeeded(Value result) implements AttemptResult {
    @Override
    public InstanceEvent on(AttemptId attempt, List<PropertyChange> changes, Instant at) {
      return new InstanceEvent.OperationSucceeded(attempt, result, changes, at);
    }

    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return (result instanceof Value.Null ? before : before.noting(this)).nextStep();
    }
  }

  /** The step has failed for good. The segment goes on only if that is {@code ignored}. */
  record Failed(String message, boolean ignored) implements AttemptResult {
    @Override
    public InstanceEvent on(AttemptId attempt, List<PropertyChange> changes, Instant at) {
      return new InstanceEvent.OperationFailed(attempt, message, ignored, changes, at);
    }

    @Override
    public SegmentProgress advance(SegmentProgress before) {
      SegmentProgress noted = before.noting(this);
      return ignored ? noted.nextStep() : noted.with(new SegmentProgress.Failed());
    }
  }

  /** The step will be tried again. Only a {@code counted} retry brings the limit closer. */
  record Rescheduled(String message, Instant until, boolean counted) implements AttemptResult {
    @Override
    public InstanceEvent on(AttemptId attempt, List<PropertyChange> changes, Instant at) {
      return new InstanceEvent.OperationRescheduled(attempt, message, until, counted, changes, at);
    }

    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return (counted ? before.retried() : before).with(new SegmentProgress.Waiting(until));
    }
  }

  /** The step waits for a time, or for another deployment's next seal. That is no retry. */
  record Awaiting(String message, Instant since, Instant until, Optional<Cursor> cursor)
      implements AttemptResult {
    @Override
    public InstanceEvent on(AttemptId attempt, List<PropertyChange> changes, Instant at) {
      return new InstanceEvent.OperationAwaiting(
          attempt, message, since, until, cursor, changes, at);
    }

    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return before.awaiting(since, new SegmentProgress.Awaiting(until, cursor));
    }
  }

  /** A crash or a kill cut the attempt off. If the execution goes on, the step runs again. */
  record Abandoned(String message) implements AttemptResult {
    @Override
    public InstanceEvent on(AttemptId attempt, List<PropertyChange> changes, Instant at) {
      return new InstanceEvent.OperationAbandoned(attempt, message, changes, at);
    }

    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return before.with(new SegmentProgress.Interrupted());
    }
  }

  /** The attempt runs on. Only the proposal for a checkpoint has this, with a number that grows. */
  record Continuing(int checkpoint) implements AttemptResult {
    @Override
    public InstanceEvent on(AttemptId attempt, List<PropertyChange> changes, Instant at) {
      return new InstanceEvent.OperationCheckpointed(attempt, changes, at);
    }

    @Override
    public SegmentProgress advance(SegmentProgress before) {
      return before;
    }
  }
}
