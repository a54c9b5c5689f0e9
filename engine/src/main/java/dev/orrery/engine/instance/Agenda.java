package dev.orrery.engine.instance;

import dev.orrery.engine.operation.Site;
import dev.orrery.engine.operation.Slots;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * The jobs that an instance has in hand. None of this is journaled: a job is asked for again until
 * it is answered, and the journaled state says what it is still owed.
 */
public final class Agenda {
  private final String instanceId;
  private final Admission admission;
  private final UnstoredOutcomes unstored;
  private final BooleanSupplier closing;
  private final Attempts attempts = new Attempts();
  private final Map<SegmentId, Job> jobs = new HashMap<>();

  /** The attempts that need wait no longer, since their time or their news has come. */
  private final Set<AttemptId> roused = new HashSet<>();

  Agenda(
      String instanceId,
      Function<SegmentId, Slots.Ticket> slots,
      BooleanSupplier closing,
      UnstoredOutcomes unstored) {
    this.unstored = unstored;
    this.closing = closing;
    this.instanceId = instanceId;
    this.admission = new Admission(slots);
  }

  /** Decides, and does nothing: the result says what to journal, and what to do after that. */
  Decision decide(InstanceCommand command, Instance state, Instant now) {
    Decision decision = new Decision(state, now);
    command.decide(this, decision);
    admission.passTurnOn(segment -> advance(segment, decision));
    return decision;
  }

  Admission admission() {
    return admission;
  }

  Attempts attempts() {
    return attempts;
  }

  void take(Job job, Decision decision) {
    if (jobs.put(job.segment(), job) != null) {
      admission.remindHolder();
    }
    advance(job.segment(), decision);
  }

  void targetDone(StepId step, Optional<Verdict> verdict, Decision decision) {
    Job job = jobs.get(step.segmentId());
    if (job != null
        && next(job, decision) instanceof Move.Delegate asked
        && asked.step().equals(step)) {
      if (verdict.isPresent()) {
        decision.journal(
            new InstanceEvent.TargetAnswered(
                step, asked.targetId(), verdict.get(), decision.now()));
        advance(job.segment(), decision);
      } else {
        finish(job, SegmentEnd.HALTED, decision);
      }
    }
  }

  /** With no job in hand the answer is dropped: it is asked for again when the job is. */
  void answered(Instance.Answer answer, Decision decision) {
    Job job = jobs.get(answer.attempt().segmentId());
    if (job != null && Proposals.settle(answer, job, decision)) {
      admission.remindHolder();
      attempts.settled(answer.applied(), decision).forEach(each -> each.decide(this, decision));
      advance(job.segment(), decision);
    }
  }

  void ended(InstanceCommand.CallEnded ended, Decision decision) {
    Job job = jobs.get(ended.attempt().segmentId());
    if (job != null) {
      attempts.ended(ended, job, decision);
      advance(job.segment(), decision);
    }
  }

  void rouse(AttemptId attempt, Decision decision) {
    roused.add(attempt);
    advance(attempt.segmentId(), decision);
  }

  /** Takes a job as far as it can go now. Doing so twice does no harm. */
  void advance(SegmentId segment, Decision decision) {
    Job job = jobs.get(segment);
    if (job == null) {
      return;
    }
    int journaled;
    do {
      journaled = decision.events().size();
      make(next(job, decision), job, decision);
    } while (decision.events().size() > journaled);
  }

  private Move next(Job job, Decision decision) {
    Move move = Move.next(instanceId, decision.state(), job, decision.now());
    return move instanceof Move.Await await && roused.contains(await.then().attempt())
        ? await.then()
        : move;
  }

  private void make(Move move, Job job, Decision decision) {
    if (move instanceof Move.Attend attend) {
      attempts.attend(
          attend.attempt(),
          job,
          unstored.of(instanceId, attend.attempt(), decision.state()),
          decision);
      return;
    }
    if (move instanceof Move.Begin begin) {
      Site site = job.site(begin.attempt().step().index());
      if (!closing.getAsBoolean() && admission.admit(begin.attempt(), decision)) {
        roused.remove(begin.attempt());
        attempts.start(begin, site, job.stageOf(begin.attempt().step().index()), decision);
      }
      return;
    }
    admission.release(job.segment());
    if (move instanceof Move.Journal journal) {
      decision.journal(journal.event());
    } else if (move instanceof Move.Delegate ask) {
      decision.send(ask.targetId(), new InstanceCommand.Run(job.only(ask.step().index())));
    } else if (move instanceof Move.Await await) {
      AttemptId attempt = await.then().attempt();
      decision.wake(job.segment(), await.until(), new InstanceCommand.Roused(attempt));
      await.cursor().ifPresent(cursor -> decision.then(effects -> effects.watch(attempt, cursor)));
    } else if (move instanceof Move.Sleep sleep) {
      decision.wake(job.segment(), sleep.until(), new InstanceCommand.Due(job.segment()));
    } else {
      finish(job, ((Move.Finish) move).end(), decision);
    }
  }

  private void finish(Job job, SegmentEnd end, Decision decision) {
    SegmentId segment = job.segment();
    jobs.remove(segment);
    if (job.ownerId().equals(instanceId)) {
      decision.then(effects -> effects.report(segment, end));
      return;
    }
    Optional<Verdict> verdict =
        end == SegmentEnd.HALTED
            ? Optional.empty()
            : Optional.of(decision.state().progressIn(segment).verdictOn(job.from()));
    decision.send(job.ownerId(), new InstanceCommand.TargetDone(segment.step(job.from()), verdict));
  }
}
