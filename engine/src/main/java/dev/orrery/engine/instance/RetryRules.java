package dev.orrery.engine.instance;

import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.engine.instance.state.AttemptResult;
import dev.orrery.engine.instance.state.DurationText;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.workflow.Step;
import java.time.Duration;
import java.time.Instant;

/** The rules of failure and retry. */
final class RetryRules {
  /** Keeps a plugin's absurd delay from overflowing the calendar. */
  private static final Duration LONGEST_DELAY = Duration.ofDays(36_500);

  private RetryRules() {}

  static AttemptResult of(
      Outcome outcome,
      Step.RunOperation step,
      RetryPolicy policy,
      SegmentProgress progress,
      Instant now) {
    boolean ignored = step.onFailure() == Step.OnFailure.IGNORE;
    boolean mayRetry =
        step.onFailure() != Step.OnFailure.STOP && policy.allowsAnotherAfter(progress.retries());
    if (outcome instanceof Outcome.Done done) {
      return step.untilTrue() && !done.result().truthy()
          ? new AttemptResult.Rescheduled("not ready yet", after(policy.interval(), now), false)
          : new AttemptResult.Succeeded(done.result());
    }
    if (outcome instanceof Outcome.Await await) {
      return new AttemptResult.Awaiting(
          await.message(),
          progress.waitingSince().orElse(now),
          after(await.atMost(), now),
          await.cursor());
    }
    if (outcome instanceof Outcome.Retry retry) {
      Instant until = after(retry.retryAfter().orElse(policy.interval()), now);
      return mayRetry || (isCheck(step) && policy.allowsAnotherAfter(progress.retries()))
          ? new AttemptResult.Rescheduled(retry.message(), until, true)
          : new AttemptResult.Failed(retry.message(), ignored);
    }
    if (outcome instanceof Outcome.Failed failed) {
      Instant until = after(failed.retryAfter().orElse(policy.interval()), now);
      return mayRetry && !ignored
          ? new AttemptResult.Rescheduled(failed.message(), until, true)
          : new AttemptResult.Failed(failed.message(), ignored);
    }
    return new AttemptResult.Failed(((Outcome.Aborted) outcome).message(), ignored);
  }

  /** A check that asks for a retry has not given its answer yet. */
  private static boolean isCheck(Step.RunOperation step) {
    return step.name().endsWith(".check_status") || step.name().endsWith(".check_drift");
  }

  /** The outcome of an attempt that was stopped because its time had run out. */
  static Outcome timedOut(Operation operation) {
    String message =
        "timed out after %s s"
            .formatted(DurationText.of(operation.timeout().orElse(Duration.ZERO)));
    return operation.timeoutRecoverable() ? Outcome.failed(message) : Outcome.aborted(message);
  }

  static Instant after(Duration delay, Instant now) {
    return now.plus(delay.compareTo(LONGEST_DELAY) > 0 ? LONGEST_DELAY : delay);
  }
}
