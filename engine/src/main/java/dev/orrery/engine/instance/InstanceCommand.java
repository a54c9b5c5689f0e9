package dev.orrery.engine.instance;

import dev.orrery.api.OperationRef;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.AttemptResult;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.engine.store.journal.RetriedMessage;
import dev.orrery.spi.plugin.Outcome;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** What a node instance hears. */
public sealed interface InstanceCommand {
  /** Tells the decider, which writes into the decision what follows. */
  void decide(InstanceDecider decider, InstanceDecision decision);

  /** Do this job, or say how it ended. From the execution, or from a relationship's source. */
  record Run(SegmentJob job) implements InstanceCommand, RetriedMessage {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.accept(job, decision);
    }
  }

  /** The target's answer to {@link Run}: its result, or none if it halted. */
  record TargetDone(StepId step, Optional<AttemptResult> result)
      implements InstanceCommand, RetriedMessage {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.targetDone(step, result, decision);
    }
  }

  /** From the other end of a relationship: make these changes, if they still fit. */
  record Apply(
      AttemptId attempt,
      Optional<Integer> checkpoint,
      OperationRef operation,
      PropertyWrites writes)
      implements InstanceCommand, RetriedMessage {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      ProposalDecider.answer(this, decision);
    }
  }

  /** The answer to {@link Apply}. */
  record Answered(Instance.Answer answer) implements InstanceCommand, RetriedMessage {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.answered(answer, decision);
    }
  }

  /** What a job waited for may have come: a time, or a slot. */
  record WakeUp(SegmentId segment) implements InstanceCommand {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.advance(segment, decision);
    }
  }

  /** A call's time is up: the time to run, or the time to stop once it was told to. */
  record TimedOut(AttemptId attempt, Instant deadline) implements InstanceCommand {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.attempts().timedOut(this, decision);
      decider.advance(attempt.segmentId(), decision);
    }
  }

  /** The time or the seal that this attempt waited for has come. */
  record WaitEnded(AttemptId attempt) implements InstanceCommand, RetriedMessage {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.endWait(attempt, decision);
    }
  }

  /** From a running attempt: store these changes now. */
  record Checkpoint(AttemptId attempt, OperationInvocation call, Consumer<Boolean> stored)
      implements InstanceCommand {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.attempts().checkpoint(this, decision);
      decider.advance(attempt.segmentId(), decision);
    }
  }

  /** From a running attempt: it has begun or ceased to wait for its turn to read. */
  record Waiting(AttemptId attempt, boolean isWaiting) implements InstanceCommand {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.attempts().waiting(this, decision);
      decider.advance(attempt.segmentId(), decision);
    }
  }

  /** The engine is closing: stop this attempt, and store what it has written. */
  record Interrupt(AttemptId attempt) implements InstanceCommand {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.attempts().interrupt(attempt, decision);
    }
  }

  /** The plugin has returned, or is given up on. */
  record CallEnded(AttemptId attempt, OperationInvocation call, Outcome outcome)
      implements InstanceCommand {
    @Override
    public void decide(InstanceDecider decider, InstanceDecision decision) {
      decider.ended(this, decision);
    }
  }
}
