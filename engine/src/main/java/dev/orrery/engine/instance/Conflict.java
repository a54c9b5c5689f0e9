package dev.orrery.engine.instance;

import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.operation.RetryPolicy;
import dev.orrery.engine.operation.Site;
import dev.orrery.engine.property.Writes;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An attempt whose writes have met another's. A success is then retried, and changes neither end.
 * With any other outcome, its own instance keeps what it can, which may name what the attempt made.
 *
 * @param verdict what it would have been
 * @param paths those that it wrote at the end where it met the other
 */
record Conflict(AttemptId attempt, Verdict verdict, Writes own, List<ValuePath> paths) {
  private static final int MOST_NAMED = 5;

  void settle(Job job, Decision decision) {
    Verdict outcome = verdict instanceof Verdict.Succeeded ? retry(job, decision) : explained();
    boolean startsAgain =
        verdict instanceof Verdict.Succeeded && outcome instanceof Verdict.Rescheduled;
    decision.journal(
        outcome.on(
            attempt,
            startsAgain ? List.of() : own.thatFit(decision.state().properties()),
            decision.now()));
  }

  private Verdict retry(Job job, Decision decision) {
    Site site = job.site(attempt.step().index());
    RetryPolicy policy = job.stageOf(attempt.step().index()).retries().forOperation(site.mapping());
    return Verdicts.of(
        Outcome.retry(message(), Duration.ZERO),
        site.step(),
        policy,
        decision.state().progressIn(attempt.segmentId()),
        decision.now());
  }

  private Verdict explained() {
    String also = "; also, " + message();
    if (verdict instanceof Verdict.Failed failed) {
      return new Verdict.Failed(failed.message() + also, failed.ignored());
    } else if (verdict instanceof Verdict.Rescheduled retry) {
      return new Verdict.Rescheduled(retry.message() + also, retry.until(), retry.counted());
    } else if (verdict instanceof Verdict.Awaiting wait) {
      return new Verdict.Awaiting(wait.message() + also, wait.since(), wait.until(), wait.cursor());
    }
    return new Verdict.Abandoned(((Verdict.Abandoned) verdict).message() + also);
  }

  private String message() {
    return "its write to %s is in conflict with another operation's, and was not stored"
        .formatted(
            paths.stream()
                .map(ValuePath::toString)
                .distinct()
                .limit(MOST_NAMED)
                .collect(Collectors.joining(", ")));
  }
}
