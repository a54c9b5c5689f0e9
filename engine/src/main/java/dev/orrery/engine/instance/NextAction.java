package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.RunMode;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.property.PropertyChange;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.workflow.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What an instance must do next for a job. It follows from the journaled state alone. */
sealed interface NextAction {
  /** Journal this, and look again. */
  record Persist(InstanceEvent event) implements NextAction {}

  /** Start an attempt, as soon as it is its turn. */
  record StartAttempt(AttemptId attempt, SegmentProgress progress) implements NextAction {}

  /** See an attempt that has started through to its outcome. */
  record AwaitOutcome(AttemptId attempt) implements NextAction {}

  /** Ask the target of a relationship to run this step. */
  record AskTarget(StepId step, String targetId) implements NextAction {}

  /** Look again at that time. */
  record Sleep(Instant until) implements NextAction {}

  /** Wait for that time, or for a seal after the cursor, and then start the attempt. */
  record AwaitWakeUp(Instant until, Optional<Cursor> cursor, StartAttempt then)
      implements NextAction {}

  /** Say that the job is over. */
  record Finish(SegmentEnd end) implements NextAction {}

  static NextAction next(String instanceId, Instance instance, SegmentJob job, Instant now) {
    SegmentProgress progress = instance.progressIn(job.segment()).from(job.from());
    if (progress.step() >= job.to()) {
      return new Finish(SegmentEnd.SUCCEEDED);
    }
    if (progress.status() instanceof SegmentProgress.Failed) {
      return new Finish(SegmentEnd.FAILED);
    }
    StepId id = job.segment().step(progress.step());
    Step step = job.steps().get(progress.step());
    if (step instanceof Step.RunOperation operation) {
      // Asked even when the job must halt: only the target knows whether it has an attempt open.
      String runnerId = operation.on(job.ownerId()).runnerId();
      return runnerId.equals(instanceId)
          ? nextAttempt(id, progress, job, now)
          : new AskTarget(id, runnerId);
    }
    if (step instanceof Step.SetState set) {
      // A halting job still notes where its last operation has brought it.
      boolean arrived = id.index() > 0 && !set.state().isPassing();
      return job.mode() == RunMode.GO || arrived
          ? new Persist(new InstanceEvent.StateChanged(id, set.state(), now))
          : new Finish(SegmentEnd.HALTED);
    }
    if (step instanceof Step.SetSystemProperties set) {
      // Also when halting: a note must not be parted from the step or the phase that it is about.
      return new Persist(
          new InstanceEvent.SystemPropertiesSet(id, set.values(), set.removed(), now));
    }
    if (job.mode() != RunMode.GO) {
      return new Finish(SegmentEnd.HALTED);
    }
    return step instanceof Step.Announce announce
        ? new Persist(new InstanceEvent.Announced(id, announce.message(), now))
        : setProperties(id, (Step.SetProperties) step, instance, now);
  }

  private static NextAction nextAttempt(
      StepId step, SegmentProgress progress, SegmentJob job, Instant now) {
    if (progress.status() instanceof SegmentProgress.Running) {
      return new AwaitOutcome(new AttemptId(step, progress.attempts()));
    }
    if (job.mode() != RunMode.GO
        && !(job.mode() == RunMode.WIND_DOWN && endsByItself(step, progress, job))) {
      return new Finish(SegmentEnd.HALTED);
    }
    StartAttempt begin = new StartAttempt(new AttemptId(step, progress.attempts() + 1), progress);
    if (progress.status() instanceof SegmentProgress.Waiting waiting
        && waiting.until().isAfter(now)) {
      return new AwaitWakeUp(waiting.until(), Optional.empty(), begin);
    }
    return progress.status() instanceof SegmentProgress.Awaiting awaiting
            && awaiting.until().isAfter(now)
        ? new AwaitWakeUp(awaiting.until(), awaiting.cursor(), begin)
        : begin;
  }

  /** Whether the operation has begun, and has a limit of its own to its waiting or its retries. */
  private static boolean endsByItself(StepId step, SegmentProgress progress, SegmentJob job) {
    return progress.status() instanceof SegmentProgress.Awaiting
        || (progress.retries() > 0
            && !job.operation(step.index()).step().untilTrue()
            && job.context().retries().forOperation(job.operation(step.index()).mapping()).limit()
                >= 0);
  }

  private static NextAction setProperties(
      StepId step, Step.SetProperties set, Instance instance, Instant now) {
    List<PropertyChange> changes = PropertyChange.of(set.values(), set.removed());
    // A reservation lasts for one exchange of messages.
    return new PropertyWrites(changes, List.of()).touchAny(instance.reserved())
        ? new Sleep(now.plusMillis(50))
        : new Persist(new InstanceEvent.PropertiesSet(step, changes, now));
  }
}
