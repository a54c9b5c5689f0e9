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
    KILLED
  }

  /** A plugin call that has not returned. */
  private record Open(
      AttemptId attempt,
      Site site,
      RetryPolicy retries,
      Optional<Instant> deadline,
      Optional<Stop> stop) {}

  private Optional<Open> open = Optional.empty();

  void start(Move.Begin begin, Site site, Stage stage, Decision decision) {
    AttemptId attempt = begin.attempt();
    Optional<Instant> deadline =
        site.mapping()
            .timeout()
            .filter(timeout -> !timeout.isZero())
            .map(timeout -> Verdicts.after(timeout, decision.now()));
    RetryPolicy retries = stage.retries().forOperation(site.mapping());
    open = Optional.of(new Open(attempt, site, retries, deadline, Optional.empty()));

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

  /** Does what an attempt with no outcome needs now. */
  void attend(AttemptId attempt, Job job, Decision decision) {
    Optional<Open> call = openCall(attempt);
    if (call.isPresent()) {
      watch(call.get(), job.pace(), decision);
    } else if (!Proposals.send(attempt, decision)) {
      decision.journal(
          new Verdict.Abandoned("cut off by a restart").on(attempt, List.of(), decision.now()));
    }
  }

  private void watch(Open call, Pace pace, Decision decision) {
    if (call.stop().isEmpty() && pace == Pace.KILL) {
      stop(call, Stop.KILLED, decision);
    }
    AttemptId attempt = call.attempt();
    open.flatMap(Open::deadline)
        .ifPresent(
            due ->
                decision.wake(attempt.segmentId(), due, new InstanceCommand.Overdue(attempt, due)));
  }

  /** Only its alarm ends a call, since the clock may have been set forward meanwhile. */
  void overdue(InstanceCommand.Overdue alarm, Decision decision) {
    Optional<Open> call =
        openCall(alarm.attempt())
            .filter(each -> each.deadline().equals(Optional.of(alarm.deadline())));
    if (call.isPresent() && call.get().stop().isEmpty()) {
      stop(call.get(), Stop.TIMED_OUT, decision);
    } else if (call.isPresent()) {
      Outcome none = Outcome.aborted("the plugin did not stop");
      ended(alarm.attempt(), new Call.Report(none, Writes.NONE, Writes.NONE), decision);
    }
  }

  private void stop(Open call, Stop cause, Decision decision) {
    Optional<Instant> deadline = Optional.of(decision.now().plus(PATIENCE));
    open =
        Optional.of(
            new Open(call.attempt(), call.site(), call.retries(), deadline, Optional.of(cause)));
    decision.then(Effects::stopCall);
  }

  void checkpoint(InstanceCommand.Checkpoint checkpoint, Decision decision) {
    AttemptId attempt = checkpoint.attempt();
    Writes writes = checkpoint.writes();
    boolean fits = openCall(attempt).isPresent() && writes.fit(decision.state().properties());
    if (fits) {
      decision.journal(
          new InstanceEvent.OperationCheckpointed(attempt, writes.changes(), decision.now()));
    }
    decision.then(effects -> checkpoint.stored().accept(fits));
  }

  void ended(AttemptId attempt, Call.Report report, Decision decision) {
    // An attempt that was given up on may still answer. It has its outcome already.
    Optional<Open> call = openCall(attempt);
    if (call.isEmpty()) {
      return;
    }
    open = Optional.empty();
    Instant now = decision.now();
    Writes own = report.own();
    Writes other = report.other();
    Verdict verdict = verdict(call.get(), report.outcome(), decision);
    if (!own.fit(decision.state().properties())) {
      decision.journal(
          new InstanceEvent.OperationDiscarded(attempt, own.paths(), other.paths(), now));
    } else if (other.isEmpty()) {
      decision.journal(verdict.on(attempt, own.changes(), now));
    } else {
      String otherId = call.get().site().ref().otherEndId().orElseThrow();
      decision.journal(
          new InstanceEvent.OperationProposed(
              attempt, verdict, own.changes(), otherId, other, now));
    }
  }

  private static Verdict verdict(Open call, Outcome reported, Decision decision) {
    // Work that was finished before the stop reached it is not thrown away.
    Optional<Stop> stop = call.stop().filter(cause -> !(reported instanceof Outcome.Done));
    if (stop.equals(Optional.of(Stop.KILLED))) {
      return new Verdict.Abandoned("killed");
    }
    Outcome outcome = stop.isPresent() ? Verdicts.timedOut(call.site().mapping()) : reported;
    Progress progress = decision.state().progressIn(call.attempt().segmentId());
    return Verdicts.of(outcome, call.site().step(), call.retries(), progress, decision.now());
  }

  private Optional<Open> openCall(AttemptId attempt) {
    return open.filter(call -> call.attempt().equals(attempt));
  }
}
