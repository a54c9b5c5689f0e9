package dev.orrery.engine.instance;

import dev.orrery.engine.property.Change;
import dev.orrery.engine.property.Writes;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.workflow.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What an instance owes a job next. It follows from the journaled state alone. */
sealed interface Move {
  /** Journal this, and look again. */
  record Journal(InstanceEvent event) implements Move {}

  /** Start an attempt, as soon as it is its turn. */
  record Begin(AttemptId attempt, Progress progress) implements Move {}

  /** See an attempt that has started through to its outcome. */
  record Attend(AttemptId attempt) implements Move {}

  /** Ask the target of a relationship to run this step. */
  record Delegate(StepId step, String targetId) implements Move {}

  /** Look again at that time. */
  record Sleep(Instant until) implements Move {}

  /** Wait for that time, or for news after the cursor, and then make this beginning. */
  record Await(Instant until, Optional<Cursor> cursor, Begin then) implements Move {}

  /** Say that the job is over. */
  record Finish(SegmentEnd end) implements Move {}

  static Move next(String instanceId, Instance instance, Job job, Instant now) {
    Progress progress = instance.progressIn(job.segment()).from(job.from());
    if (progress.step() >= job.to()) {
      return new Finish(SegmentEnd.SUCCEEDED);
    }
    if (progress.status() instanceof Progress.Failed) {
      return new Finish(SegmentEnd.FAILED);
    }
    StepId id = job.segment().step(progress.step());
    Step step = job.steps().get(progress.step());
    if (step instanceof Step.RunOperation operation) {
      // Asked even when the job must halt: only the target knows whether it has an attempt open.
      String runnerId = operation.on(job.ownerId()).runnerId();
      return runnerId.equals(instanceId)
          ? nextAttempt(id, progress, job, now)
          : new Delegate(id, runnerId);
    }
    if (step instanceof Step.SetState set) {
      // A halting job still notes where its last operation has brought it.
      boolean arrived = id.index() > 0 && !set.state().isPassing();
      return job.pace() == Pace.GO || arrived
          ? new Journal(new InstanceEvent.StateChanged(id, set.state(), now))
          : new Finish(SegmentEnd.HALTED);
    }
    if (step instanceof Step.SetSystemProperties set) {
      // Also when halting: a note must not be parted from the step or the phase that it is about.
      return new Journal(
          new InstanceEvent.SystemPropertiesSet(id, set.values(), set.removed(), now));
    }
    if (job.pace() != Pace.GO) {
      return new Finish(SegmentEnd.HALTED);
    }
    return step instanceof Step.Announce announce
        ? new Journal(new InstanceEvent.Announced(id, announce.message(), now))
        : setProperties(id, (Step.SetProperties) step, instance, now);
  }

  private static Move nextAttempt(StepId step, Progress progress, Job job, Instant now) {
    if (progress.status() instanceof Progress.Running) {
      return new Attend(new AttemptId(step, progress.attempts()));
    }
    if (job.pace() != Pace.GO
        && !(job.pace() == Pace.WIND_DOWN && endsByItself(step, progress, job))) {
      return new Finish(SegmentEnd.HALTED);
    }
    Begin begin = new Begin(new AttemptId(step, progress.attempts() + 1), progress);
    if (progress.status() instanceof Progress.Waiting waiting && waiting.until().isAfter(now)) {
      return new Await(waiting.until(), Optional.empty(), begin);
    }
    return progress.status() instanceof Progress.Awaiting awaiting && awaiting.until().isAfter(now)
        ? new Await(awaiting.until(), awaiting.cursor(), begin)
        : begin;
  }

  /** Whether the operation has begun, and has a limit of its own to its waiting or its retries. */
  private static boolean endsByItself(StepId step, Progress progress, Job job) {
    return progress.status() instanceof Progress.Awaiting
        || (progress.retries() > 0
            && !job.site(step.index()).step().untilTrue()
            && job.stage().retries().forOperation(job.site(step.index()).mapping()).limit() >= 0);
  }

  private static Move setProperties(
      StepId step, Step.SetProperties set, Instance instance, Instant now) {
    List<Change> changes = Change.of(set.values(), set.removed());
    // A reservation lasts for one exchange of messages.
    return new Writes(changes, List.of()).touchAny(instance.reserved())
        ? new Sleep(now.plusMillis(50))
        : new Journal(new InstanceEvent.PropertiesSet(step, changes, now));
  }
}
