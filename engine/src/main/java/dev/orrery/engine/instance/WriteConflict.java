package dev.orrery.engine.instance;

import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.AttemptResult;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.List;

/**
 * An attempt whose writes have met another's. A success is then retried, and changes neither end.
 * With any other outcome, its own instance keeps what it can, which may name what the attempt made.
 *
 * @param result what it would have been
 * @param paths those that it wrote at the end where it met the other
 */
record WriteConflict(
    AttemptId attempt, AttemptResult result, PropertyWrites own, List<ValuePath> paths) {
  private static final int MOST_NAMED = 5;

  void settle(SegmentJob job, InstanceDecision decision) {
    AttemptResult outcome =
        result instanceof AttemptResult.Succeeded ? retry(job, decision) : explained();
    boolean startsAgain =
        result instanceof AttemptResult.Succeeded && outcome instanceof AttemptResult.Rescheduled;
    decision.journal(
        outcome.on(
            attempt,
            startsAgain ? List.of() : own.thatFit(decision.state().properties()),
            decision.now()));
  }

  private AttemptResult retry(SegmentJob job, InstanceDecision decision) {
    ResolvedOperation operation = job.operation(attempt.step().index());
    RetryPolicy policy =
        job.contextOf(attempt.step().index()).retries().forOperation(operation.mapping());
    return RetryRules.of(
        Outcome.retry(message(), Duration.ZERO),
        operation.step(),
        policy,
        decision.state().progressIn(attempt.segmentId()),
        decision.now());
  }

  private AttemptResult explained() {
    String also = "; also, " + message();
    if (result instanceof AttemptResult.Failed failed) {
      return new AttemptResult.Failed(failed.message() + also, failed.ignored());
    } else if (result instanceof AttemptResult.Rescheduled retry) {
      return new AttemptResult.Rescheduled(retry.message() + also, retry.until(), retry.counted());
    } else if (result instanceof AttemptResult.Awaiting wait) {
      return new AttemptResult.Awaiting(
          wait.message() + also, wait.since(), wait.until(), wait.cursor());
    }
    return new AttemptResult.Abandoned(((AttemptResult.Abandoned) result).message() + also);
  }

  private String message() {
    List<String> named =
        paths.stream().map(ValuePath::toString).distinct().limit(MOST_NAMED).toList();
    return "its write to %s is in conflict with another operation's, and was not stored"
        .formatted(String.join(", ", named));
  }
}
