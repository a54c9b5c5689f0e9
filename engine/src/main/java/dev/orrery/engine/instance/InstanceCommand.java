package dev.orrery.engine.instance;

import dev.orrery.api.OperationRef;
import dev.orrery.engine.journal.Resent;
import dev.orrery.engine.operation.Call;
import dev.orrery.engine.property.Writes;
import dev.orrery.spi.plugin.Outcome;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** What a node instance hears. */
public sealed interface InstanceCommand {
  /** Tells the agenda, which writes into the decision what follows. */
  void decide(Agenda agenda, Decision decision);

  /** Do this job, or say how it ended. From the execution, or from a relationship's source. */
  record Run(Job job) implements InstanceCommand, Resent {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.take(job, decision);
    }
  }

  /** The target's answer to {@link Run}: its verdict, or none if it halted. */
  record TargetDone(StepId step, Optional<Verdict> verdict) implements InstanceCommand, Resent {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.targetDone(step, verdict, decision);
    }
  }

  /** From the other end of a relationship: make these changes, if they still fit. */
  record Apply(
      AttemptId attempt, Optional<Integer> checkpoint, OperationRef operation, Writes writes)
      implements InstanceCommand, Resent {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      Proposals.answer(this, decision);
    }
  }

  /** The answer to {@link Apply}. */
  record Answered(Instance.Answer answer) implements InstanceCommand, Resent {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.answered(answer, decision);
    }
  }

  /** What a job waited for may have come: a time, or a slot. */
  record Due(SegmentId segment) implements InstanceCommand {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.advance(segment, decision);
    }
  }

  /** A call's time is up: the time to run, or the time to stop once it was told to. */
  record Overdue(AttemptId attempt, Instant deadline) implements InstanceCommand {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.attempts().overdue(this, decision);
      agenda.advance(attempt.segmentId(), decision);
    }
  }

  /** The time or the news that this attempt waited for has come. */
  record Roused(AttemptId attempt) implements InstanceCommand, Resent {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.rouse(attempt, decision);
    }
  }

  /** From a running attempt: store these changes now. */
  record Checkpoint(AttemptId attempt, Call call, Consumer<Boolean> stored)
      implements InstanceCommand {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.attempts().checkpoint(this, decision);
      agenda.advance(attempt.segmentId(), decision);
    }
  }

  /** From a running attempt: it has begun or ceased to wait for its turn to read. */
  record Waiting(AttemptId attempt, boolean isWaiting) implements InstanceCommand {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.attempts().waiting(this, decision);
      agenda.advance(attempt.segmentId(), decision);
    }
  }

  /** The engine is closing: stop this attempt, and store what it has written. */
  record CutOff(AttemptId attempt) implements InstanceCommand {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.attempts().cutOff(attempt, decision);
    }
  }

  /** The plugin has returned, or is given up on. */
  record CallEnded(AttemptId attempt, Call call, Outcome outcome) implements InstanceCommand {
    @Override
    public void decide(Agenda agenda, Decision decision) {
      agenda.ended(this, decision);
    }
  }
}
