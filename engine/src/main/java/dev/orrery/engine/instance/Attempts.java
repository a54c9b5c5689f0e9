package dev.orrery.engine.instance;

import dev.orrery.engine.operation.Call;
import dev.orrery.engine.operation.RetryPolicy;
import dev.orrery.engine.operation.Site;
import dev.orrery.engine.operation.Stage;
import dev.orrery.engine.property.Writes;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Sees each attempt from its start to its one outcome. An instance runs one at a time. */
final class Attempts {
  /** How long a plugin that was told to stop may take, before it is given up on. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private enum Stop {
    TIMED_OUT,
    KILLED,
    CUT_OFF
  }

  /** A plugin call that has not returned. */
  private static final class Open {
    final AttemptId attempt;
    final Site site;
    final RetryPolicy retries;
    Optional<Instant> deadline;
    Optional<Stop> stop = Optional.empty();

    /** What was left of its time when it began to wait for another attempt. */
    Optional<Duration> timeLeft = Optional.empty();

    Open(AttemptId attempt, Site site, RetryPolicy retries, Optional<Instant> deadline) {
      this.attempt = attempt;
      this.site = site;
      this.retries = retries;
      this.deadline = deadline;
    }
  }

  private final Checkpoints checkpoints = new Checkpoints();
  private Optional<Open> open = Optional.empty();

  void start(Move.Begin begin, Site site, Stage stage, Decision decision) {
    AttemptId attempt = begin.attempt();
    Optional<Instant> deadline =
        site.mapping()
            .timeout()
            .filter(timeout -> !timeout.isZero())
            .map(timeout -> Verdicts.after(timeout, decision.now()));
    RetryPolicy retries = stage.retries().forOperation(site.mapping());
    open = Optional.of(new Open(attempt, site, retries, deadline));

    Call.Standing standing =
        new Call.Standing(
            attempt.step().idempotencyKey(stage.executionId()),
            begin.progress().retries(),
            begin.progress().status() instanceof Progress.Interrupted,
            begin
                .progress()
                .waitingSince()
                .filter(decision.now()::isAfter)
                .map(since -> Duration.between(since, decision.now()))
                .orElse(Duration.ZERO));
    decision.journal(new InstanceEvent.OperationStarted(attempt, site.ref(), decision.now()));
    decision.then(effects -> effects.startCall(attempt, stage, site, standing));
  }

  /**
   * Does what an attempt with no outcome needs now.
   *
   * @param unstored the outcome that it came to before a write failed
   */
  void attend(AttemptId attempt, Job job, Optional<InstanceEvent> unstored, Decision decision) {
    Optional<Open> call = openCall(attempt);
    call.ifPresent(running -> watch(running, job.pace(), decision));
    if (!Proposals.send(attempt, decision) && call.isEmpty()) {
      decision.journal(
          unstored.orElseGet(
              () ->
                  new Verdict.Abandoned("cut off by a restart")
                      .on(attempt, List.of(), decision.now())));
    }
  }

  private static void watch(Open call, Pace pace, Decision decision) {
    if (pace == Pace.KILL) {
      stop(call, Stop.KILLED, decision);
    }
    AttemptId attempt = call.attempt;
    call.deadline.ifPresent(
        due -> decision.wake(attempt.segmentId(), due, new InstanceCommand.Overdue(attempt, due)));
  }

  /** Only its alarm ends a call, since the clock may have been set forward meanwhile. */
  void overdue(InstanceCommand.Overdue alarm, Decision decision) {
    Optional<Open> call =
        openCall(alarm.attempt())
            .filter(each -> each.deadline.equals(Optional.of(alarm.deadline())));
    if (call.isPresent() && call.get().stop.isEmpty()) {
      stop(call.get(), Stop.TIMED_OUT, decision);
    } else if (call.isPresent()) {
      call.get().deadline = Optional.empty();
      decision.then(Effects::giveUpCall);
    }
  }

  void waiting(InstanceCommand.Waiting news, Decision decision) {
    Optional<Open> running = openCall(news.attempt()).filter(each -> each.stop.isEmpty());
    if (running.isEmpty()) {
      return;
    }
    Open call = running.get();
    if (news.isWaiting() && call.deadline.isPresent()) {
      call.timeLeft = Optional.of(Duration.between(decision.now(), call.deadline.get()));
      call.deadline = Optional.empty();
    } else if (!news.isWaiting() && call.deadline.isEmpty()) {
      call.deadline = call.timeLeft.map(decision.now()::plus);
    }
  }

  void cutOff(AttemptId attempt, Decision decision) {
    openCall(attempt).ifPresent(call -> stop(call, Stop.CUT_OFF, decision));
  }

  private static void stop(Open call, Stop cause, Decision decision) {
    if (call.stop.isEmpty()) {
      call.stop = Optional.of(cause);
      call.deadline = Optional.of(decision.now().plus(PATIENCE));
      decision.then(Effects::stopCall);
    }
  }

  void checkpoint(InstanceCommand.Checkpoint checkpoint, Decision decision) {
    if (openCall(checkpoint.attempt()).isEmpty()) {
      decision.then(effects -> checkpoint.stored().accept(false));
    } else if (!checkpoints.postpone(checkpoint)) {
      checkpoints.store(checkpoint, decision);
    }
  }

  /** The other end has answered. Gives the commands that had to wait for that. */
  List<InstanceCommand> settled(boolean applied, Decision decision) {
    return checkpoints.settled(applied, decision);
  }

  void ended(InstanceCommand.CallEnded ended, Job job, Decision decision) {
    AttemptId attempt = ended.attempt();
    // An attempt that was given up on may still answer. It has its outcome already.
    Optional<Open> call = openCall(attempt);
    if (call.isEmpty() || checkpoints.postpone(ended)) {
      return;
    }
    open = Optional.empty();
    // Finished only now, when any checkpoint that a stop interrupted has been stored.
    Call.Report report = ended.call().finish(ended.outcome());
    Instant now = decision.now();
    Writes own = report.own();
    Writes other = report.other();
    Verdict verdict = verdict(call.get(), report.outcome(), decision);
    if (!own.fit(decision.state().properties())) {
      new Conflict(attempt, verdict, own, own.paths()).settle(job, decision);
    } else if (other.isEmpty()) {
      decision.journal(verdict.on(attempt, own.changes(), now));
    } else {
      String otherId = call.get().site.ref().otherEndId().orElseThrow();
      decision.journal(
          new InstanceEvent.OperationProposed(
              attempt, verdict, own.changes(), otherId, other, now));
    }
  }

  private static Verdict verdict(Open call, Outcome reported, Decision decision) {
    // Work that was finished before the stop reached it is not thrown away.
    Optional<Stop> stop = call.stop.filter(cause -> !(reported instanceof Outcome.Done));
    if (stop.equals(Optional.of(Stop.KILLED))) {
      return new Verdict.Abandoned("killed");
    } else if (stop.equals(Optional.of(Stop.CUT_OFF))) {
      return new Verdict.Abandoned("cut off by a restart");
    }
    Outcome outcome = stop.isPresent() ? Verdicts.timedOut(call.site.mapping()) : reported;
    Progress progress = decision.state().progressIn(call.attempt.segmentId());
    return Verdicts.of(outcome, call.site.step(), call.retries, progress, decision.now());
  }

  private Optional<Open> openCall(AttemptId attempt) {
    return open.filter(call -> call.attempt.equals(attempt));
  }
}
