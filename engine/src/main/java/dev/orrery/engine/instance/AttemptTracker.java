package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.AttemptResult;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.instance.state.RunMode;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Follows each attempt from its start to its one outcome. An instance runs one at a time. */
final class AttemptTracker {
  /** How long a plugin that was told to stop may take, before it is given up on. */
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

  private enum Stop {
    TIMED_OUT,
    KILLED,
    CUT_OFF
  }

  /** A plugin call that has not returned. */
  private static final class Open {
    final AttemptId attempt;
    final ResolvedOperation operation;
    final RetryPolicy retries;
    Optional<Instant> deadline;
    Optional<Stop> stop = Optional.empty();

    /** What was left of its time when it began to wait for another attempt. */
    Optional<Duration> timeLeft = Optional.empty();

    Open(
        AttemptId attempt,
        ResolvedOperation operation,
        RetryPolicy retries,
        Optional<Instant> deadline) {
      this.attempt = attempt;
      this.operation = operation;
      this.retries = retries;
      this.deadline = deadline;
    }
  }

  private final CheckpointDecider checkpoints = new CheckpointDecider();
  private Optional<Open> open = Optional.empty();

  void start(
      NextAction.StartAttempt begin,
      ResolvedOperation operation,
      PhaseContext context,
      InstanceDecision decision) {
    AttemptId attempt = begin.attempt();
    Optional<Instant> deadline =
        operation
            .mapping()
            .timeout()
            .filter(timeout -> !timeout.isZero())
            .map(timeout -> RetryRules.after(timeout, decision.now()));
    RetryPolicy retries = context.retries().forOperation(operation.mapping());
    open = Optional.of(new Open(attempt, operation, retries, deadline));

    OperationInvocation.AttemptInfo info =
        new OperationInvocation.AttemptInfo(
            attempt.step().idempotencyKey(context.executionId()),
            begin.progress().retries(),
            begin.progress().status() instanceof SegmentProgress.Interrupted,
            begin
                .progress()
                .waitingSince()
                .filter(decision.now()::isAfter)
                .map(since -> Duration.between(since, decision.now()))
                .orElse(Duration.ZERO));
    decision.journal(new InstanceEvent.OperationStarted(attempt, operation.ref(), decision.now()));
    decision.then(effects -> effects.startCall(attempt, context, operation, info));
  }

  /**
   * Does what an attempt with no outcome needs now.
   *
   * @param unstored the outcome that it came to before a write failed
   */
  void awaitOutcome(
      AttemptId attempt,
      SegmentJob job,
      Optional<List<InstanceEvent>> unstored,
      InstanceDecision decision) {
    Optional<Open> call = openCall(attempt);
    call.ifPresent(running -> watch(running, job.mode(), decision));
    if (!ProposalDecider.send(attempt, decision) && call.isEmpty()) {
      AttemptResult cutOff = new AttemptResult.Abandoned("cut off by a restart");
      unstored
          .orElseGet(() -> List.of(cutOff.on(attempt, List.of(), decision.now())))
          .forEach(decision::journal);
    }
  }

  private static void watch(Open call, RunMode mode, InstanceDecision decision) {
    if (mode == RunMode.KILL) {
      stop(call, Stop.KILLED, decision);
    }
    AttemptId attempt = call.attempt;
    call.deadline.ifPresent(
        due -> decision.wake(attempt.segmentId(), due, new InstanceCommand.TimedOut(attempt, due)));
  }

  /** Only its alarm ends a call, since the clock may have been set forward meanwhile. */
  void timedOut(InstanceCommand.TimedOut alarm, InstanceDecision decision) {
    Optional<Open> call =
        openCall(alarm.attempt())
            .filter(each -> each.deadline.equals(Optional.of(alarm.deadline())));
    if (call.isPresent() && call.get().stop.isEmpty()) {
      stop(call.get(), Stop.TIMED_OUT, decision);
    } else if (call.isPresent()) {
      call.get().deadline = Optional.empty();
      decision.then(InstanceEffects::giveUpCall);
    }
  }

  void waiting(InstanceCommand.Waiting report, InstanceDecision decision) {
    Optional<Open> running = openCall(report.attempt()).filter(each -> each.stop.isEmpty());
    if (running.isEmpty()) {
      return;
    }
    Open call = running.get();
    if (report.isWaiting() && call.deadline.isPresent()) {
      call.timeLeft = Optional.of(Duration.between(decision.now(), call.deadline.get()));
      call.deadline = Optional.empty();
    } else if (!report.isWaiting() && call.deadline.isEmpty()) {
      call.deadline = call.timeLeft.map(decision.now()::plus);
    }
  }

  void interrupt(AttemptId attempt, InstanceDecision decision) {
    openCall(attempt).ifPresent(call -> stop(call, Stop.CUT_OFF, decision));
  }

  private static void stop(Open call, Stop cause, InstanceDecision decision) {
    if (call.stop.isEmpty()) {
      call.stop = Optional.of(cause);
      call.deadline = Optional.of(decision.now().plus(STOP_TIMEOUT));
      decision.then(InstanceEffects::stopCall);
    }
  }

  void checkpoint(InstanceCommand.Checkpoint checkpoint, InstanceDecision decision) {
    if (openCall(checkpoint.attempt()).isEmpty()) {
      decision.then(effects -> checkpoint.stored().accept(false));
    } else if (!checkpoints.postpone(checkpoint)) {
      checkpoints.store(checkpoint, decision);
    }
  }

  /** The other end has answered. Gives the commands that had to wait for that. */
  List<InstanceCommand> settled(boolean applied, InstanceDecision decision) {
    return checkpoints.settled(applied, decision);
  }

  void ended(InstanceCommand.CallEnded ended, SegmentJob job, InstanceDecision decision) {
    AttemptId attempt = ended.attempt();
    // An attempt that was given up on may still answer. It has its outcome already.
    Optional<Open> call = openCall(attempt);
    if (call.isEmpty() || checkpoints.postpone(ended)) {
      return;
    }
    open = Optional.empty();
    // Finished only now, when any checkpoint that a stop interrupted has been stored.
    OperationInvocation.Report report = ended.call().finish(ended.outcome());
    Instant now = decision.now();
    PropertyWrites own = report.own();
    PropertyWrites other = report.other();
    AttemptResult result = resultOf(call.get(), report.outcome(), decision);
    report
        .inputs()
        .ifPresent(
            inputs -> decision.journal(new InstanceEvent.InputsRecorded(attempt, inputs, now)));
    if (!own.fit(decision.state().properties())) {
      new WriteConflict(attempt, result, own, own.paths()).settle(job, decision);
    } else if (other.isEmpty()) {
      decision.journal(result.on(attempt, own.changes(), now));
    } else {
      String otherId = call.get().operation.ref().otherEndId().orElseThrow();
      decision.journal(
          new InstanceEvent.OperationProposed(attempt, result, own.changes(), otherId, other, now));
    }
  }

  private static AttemptResult resultOf(Open call, Outcome reported, InstanceDecision decision) {
    // Work that was finished before the stop reached it is not thrown away.
    Optional<Stop> stop = call.stop.filter(cause -> !(reported instanceof Outcome.Done));
    if (stop.equals(Optional.of(Stop.KILLED))) {
      return new AttemptResult.Abandoned("killed");
    } else if (stop.equals(Optional.of(Stop.CUT_OFF))) {
      return new AttemptResult.Abandoned("cut off by a restart");
    }
    Outcome outcome = stop.isPresent() ? RetryRules.timedOut(call.operation.mapping()) : reported;
    SegmentProgress progress = decision.state().progressIn(call.attempt.segmentId());
    return RetryRules.of(outcome, call.operation.step(), call.retries, progress, decision.now());
  }

  private Optional<Open> openCall(AttemptId attempt) {
    return open.filter(call -> call.attempt.equals(attempt));
  }
}
