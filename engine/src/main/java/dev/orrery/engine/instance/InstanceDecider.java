package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.AttemptResult;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.operation.ConcurrencyLimiter;
import dev.orrery.engine.operation.ResolvedOperation;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Decides what an instance journals and does for its present jobs. None of this is journaled: a job
 * is asked for again until it is answered, and the journaled state says what is left to do.
 */
public final class InstanceDecider {
  private final String instanceId;
  private final AttemptAdmission admission;
  private final UnstoredOutcomes unstored;
  private final BooleanSupplier closing;
  private final AttemptTracker attempts = new AttemptTracker();
  private final Map<SegmentId, SegmentJob> jobs = new HashMap<>();

  /** The attempts that need wait no longer, since their time or their seal has come. */
  private final Set<AttemptId> woken = new HashSet<>();

  InstanceDecider(
      String instanceId,
      Function<SegmentId, ConcurrencyLimiter.Ticket> slots,
      BooleanSupplier closing,
      UnstoredOutcomes unstored) {
    this.unstored = unstored;
    this.closing = closing;
    this.instanceId = instanceId;
    this.admission = new AttemptAdmission(slots);
  }

  /** Decides, and does nothing: the result says what to journal, and what to do after that. */
  InstanceDecision decide(InstanceCommand command, Instance state, Instant now) {
    InstanceDecision decision = new InstanceDecision(state, now);
    command.decide(this, decision);
    admission.passTurnOn(segment -> advance(segment, decision));
    return decision;
  }

  AttemptAdmission admission() {
    return admission;
  }

  AttemptTracker attempts() {
    return attempts;
  }

  void accept(SegmentJob job, InstanceDecision decision) {
    if (jobs.put(job.segment(), job) != null) {
      admission.remindHolder();
    }
    advance(job.segment(), decision);
  }

  void targetDone(StepId step, Optional<AttemptResult> result, InstanceDecision decision) {
    SegmentJob job = jobs.get(step.segmentId());
    if (job != null
        && next(job, decision) instanceof NextAction.AskTarget asked
        && asked.step().equals(step)) {
      if (result.isPresent()) {
        decision.journal(
            new InstanceEvent.TargetAnswered(step, asked.targetId(), result.get(), decision.now()));
        advance(job.segment(), decision);
      } else {
        finish(job, SegmentEnd.HALTED, decision);
      }
    }
  }

  /** With no job in hand the answer is dropped: it is asked for again when the job is. */
  void answered(Instance.Answer answer, InstanceDecision decision) {
    SegmentJob job = jobs.get(answer.attempt().segmentId());
    if (job != null && ProposalDecider.settle(answer, job, decision)) {
      admission.remindHolder();
      attempts.settled(answer.applied(), decision).forEach(each -> each.decide(this, decision));
      advance(job.segment(), decision);
    }
  }

  void ended(InstanceCommand.CallEnded ended, InstanceDecision decision) {
    SegmentJob job = jobs.get(ended.attempt().segmentId());
    if (job != null) {
      attempts.ended(ended, job, decision);
      advance(job.segment(), decision);
    }
  }

  void endWait(AttemptId attempt, InstanceDecision decision) {
    woken.add(attempt);
    advance(attempt.segmentId(), decision);
  }

  /** Takes a job as far as it can go now. Doing so twice does no harm. */
  void advance(SegmentId segment, InstanceDecision decision) {
    SegmentJob job = jobs.get(segment);
    if (job == null) {
      return;
    }
    int journaled;
    do {
      journaled = decision.events().size();
      perform(next(job, decision), job, decision);
    } while (decision.events().size() > journaled);
  }

  private NextAction next(SegmentJob job, InstanceDecision decision) {
    NextAction action = NextAction.next(instanceId, decision.state(), job, decision.now());
    return action instanceof NextAction.AwaitWakeUp await && woken.contains(await.then().attempt())
        ? await.then()
        : action;
  }

  private void perform(NextAction action, SegmentJob job, InstanceDecision decision) {
    if (action instanceof NextAction.AwaitOutcome running) {
      attempts.awaitOutcome(
          running.attempt(),
          job,
          unstored.of(instanceId, running.attempt(), decision.state()),
          decision);
      return;
    }
    if (action instanceof NextAction.StartAttempt begin) {
      ResolvedOperation operation = job.operation(begin.attempt().step().index());
      if (!closing.getAsBoolean() && admission.admit(begin.attempt(), decision)) {
        woken.remove(begin.attempt());
        attempts.start(begin, operation, job.contextOf(begin.attempt().step().index()), decision);
      }
      return;
    }
    admission.release(job.segment());
    if (action instanceof NextAction.Persist journal) {
      decision.journal(journal.event());
    } else if (action instanceof NextAction.AskTarget ask) {
      decision.send(ask.targetId(), new InstanceCommand.Run(job.only(ask.step().index())));
    } else if (action instanceof NextAction.AwaitWakeUp await) {
      AttemptId attempt = await.then().attempt();
      decision.wake(job.segment(), await.until(), new InstanceCommand.WaitEnded(attempt));
      await.cursor().ifPresent(cursor -> decision.then(effects -> effects.watch(attempt, cursor)));
    } else if (action instanceof NextAction.Sleep sleep) {
      decision.wake(job.segment(), sleep.until(), new InstanceCommand.WakeUp(job.segment()));
    } else {
      finish(job, ((NextAction.Finish) action).end(), decision);
    }
  }

  private void finish(SegmentJob job, SegmentEnd end, InstanceDecision decision) {
    SegmentId segment = job.segment();
    jobs.remove(segment);
    if (job.ownerId().equals(instanceId)) {
      decision.then(effects -> effects.report(segment, end));
      return;
    }
    Optional<AttemptResult> result =
        end == SegmentEnd.HALTED
            ? Optional.empty()
            : Optional.of(decision.state().progressIn(segment).resultOf(job.from()));
    decision.send(job.ownerId(), new InstanceCommand.TargetDone(segment.step(job.from()), result));
  }
}
