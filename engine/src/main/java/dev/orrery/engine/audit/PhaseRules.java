package dev.orrery.engine.audit;

import static dev.orrery.engine.audit.HistoryValidator.require;

import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.execution.ReadySegments;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What instances may journal during one phase: its schedule's steps, each in its turn. */
final class PhaseRules {
  private final DeploymentEvent.PhaseStarted phase;
  private final List<Segment> segments;
  private final ReadySegments ready;
  private final DeploymentReplay replay;
  private final Map<AttemptId, JournalRow> open = new LinkedHashMap<>();
  private boolean failed;

  PhaseRules(DeploymentEvent.PhaseStarted phase, Schedule schedule, DeploymentReplay replay) {
    this.phase = phase;
    this.segments = schedule.segments();
    this.ready = new ReadySegments(schedule);
    this.replay = replay;
  }

  /** Checks an entry before it is applied. */
  void check(JournalEntry.OfInstance entry) {
    JournalRow row = entry.row();
    InstanceEvent event = entry.event();
    StepId id = event.step();
    require(
        id.execution() == phase.execution() && id.phase() == phase.index(),
        row,
        "belongs to a phase that is not running");
    require(
        ready.running().contains(id.segment()),
        row,
        "comes before its prerequisites in the schedule were done, or after its segment ended");
    Segment segment = segments.get(id.segment());
    String ownerId = segment.instanceId().orElseThrow();
    require(
        replay.instance(ownerId).progressIn(id.segmentId()).step() == id.index(),
        row,
        "is not about the step that was due");
    Step step = segment.steps().get(id.index());
    if (event instanceof InstanceEvent.OfAttempt about && step instanceof Step.RunOperation run) {
      new AttemptRules(replay, run.on(ownerId), about.attempt(), entry).check();
    } else {
      require(entry.instanceId().equals(ownerId), row, "is another instance's step");
      require(
          event.followsFrom(step) && agreesWithTarget(event, step, ownerId),
          row,
          "is not what the schedule's step leads to");
    }
  }

  /** An answer must be the one that the target itself has journaled. */
  private boolean agreesWithTarget(InstanceEvent event, Step step, String ownerId) {
    if (event instanceof InstanceEvent.TargetAnswered answer
        && step instanceof Step.RunOperation run) {
      int index = answer.step().index();
      SegmentProgress target =
          replay.instance(answer.targetId()).progressIn(answer.step().segmentId());
      boolean ended =
          target.step() > index
              || (target.step() == index && target.status() instanceof SegmentProgress.Failed);
      return answer.targetId().equals(run.on(ownerId).runnerId())
          && ended
          && answer.verdict().equals(target.resultOf(index));
    }
    return true;
  }

  /** Notes what follows from an entry that was applied. */
  void note(JournalEntry.OfInstance entry) {
    if (entry.event() instanceof InstanceEvent.OperationStarted started) {
      open.put(started.attempt(), entry.row());
    } else if (entry.event() instanceof InstanceEvent.Ending ending) {
      open.remove(ending.attempt());
    }
    SegmentId id = entry.event().step().segmentId();
    Segment segment = segments.get(id.index());
    SegmentProgress progress = replay.instance(segment.instanceId().orElseThrow()).progressIn(id);
    if (progress.step() == segment.steps().size()) {
      ready.end(id.index(), SegmentEnd.SUCCEEDED);
    } else if (progress.status() instanceof SegmentProgress.Failed) {
      ready.end(id.index(), SegmentEnd.FAILED);
      failed = true;
    }
  }

  /** Checks that the phase may end with this row. Only a cancel or a failure halts it early. */
  void checkEnd(JournalRow row, boolean cancelled) {
    if (!open.isEmpty()) {
      throw HistoryFaultException.at(
          open.values().iterator().next(), "has no outcome, though its phase ended");
    }
    require(
        cancelled || failed || ready.running().isEmpty(),
        row,
        "ends a phase that had steps left, with no failure and no cancel");
  }
}
