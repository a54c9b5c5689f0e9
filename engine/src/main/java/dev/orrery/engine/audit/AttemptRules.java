package dev.orrery.engine.audit;

import dev.orrery.api.OperationRef;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.property.PropertyWrites;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import java.util.List;
import java.util.Optional;

/** An attempt starts once, has one outcome, and changes both ends of a relationship or neither. */
record AttemptRules(
    DeploymentReplay replay,
    OperationRef operation,
    AttemptId attempt,
    JournalEntry.OfInstance entry) {
  void check() {
    InstanceEvent event = entry.event();
    if (event instanceof InstanceEvent.ChangesApplied applied) {
      PropertyWrites proposed = answered(applied.operation(), applied.checkpoint()).other();
      require(
          applied.changes().equals(proposed.changes()), "applies other changes than were proposed");
    } else if (event instanceof InstanceEvent.ChangesRefused refused) {
      answered(refused.operation(), refused.checkpoint());
    } else {
      require(entry.instanceId().equals(operation.runnerId()), "is another instance's operation");
      SegmentProgress progress = replay.instance(operation.runnerId()).progressIn(segment());
      if (event instanceof InstanceEvent.OperationStarted started) {
        checkStart(started, progress);
      } else {
        checkSequel(event, progress);
      }
    }
  }

  private void checkStart(InstanceEvent.OperationStarted started, SegmentProgress progress) {
    int step = attempt.step().index();
    require(started.operation().equals(operation), "is not the schedule's operation");
    require(
        progress.step() <= step && !(progress.status() instanceof SegmentProgress.Failed),
        "runs a step again that had ended");
    require(
        !(progress.status() instanceof SegmentProgress.Running),
        "follows an attempt with no outcome");
    int earlier = progress.step() == step ? progress.attempts() : 0;
    require(attempt.number() == earlier + 1, "is not the next attempt");
  }

  private void checkSequel(InstanceEvent event, SegmentProgress progress) {
    require(
        progress.step() == attempt.step().index()
            && progress.attempts() == attempt.number()
            && progress.status() instanceof SegmentProgress.Running,
        "is about an attempt that never started, or has its outcome already");
    if (event instanceof InstanceEvent.OperationProposed proposed) {
      require(
          operation.otherEndId().equals(Optional.of(proposed.otherId())),
          "asks the wrong instance");
    }
    Optional<InstanceEvent.OperationProposed> proposal = proposal();
    if (proposal.isPresent()) {
      InstanceEvent.OperationProposed open = proposal.get();
      require(answer().isPresent(), "comes before the other end's answer");
      require(
          answer().orElseThrow().applied()
              ? event.equals(open.verdict().on(attempt, open.own(), event.at()))
              : followsRefusal(open, event),
          "is not what the other end's answer leads to");
    }
  }

  /** A refused checkpoint stores nothing, and a refused outcome is no success. */
  private boolean followsRefusal(InstanceEvent.OperationProposed open, InstanceEvent event) {
    return open.checkpoint().isPresent()
        ? event.equals(open.verdict().on(attempt, List.of(), event.at()))
        : event instanceof InstanceEvent.Ending
            && !(event instanceof InstanceEvent.OperationSucceeded)
            && open.own().containsAll(event.changes());
  }

  /** The proposal that the entry answers. */
  private InstanceEvent.OperationProposed answered(
      OperationRef named, Optional<Integer> checkpoint) {
    require(
        named.equals(operation) && operation.otherEndId().equals(Optional.of(entry.instanceId())),
        "is not about a relationship of this instance");
    require(answer().isEmpty(), "answers a proposal again");
    return proposal()
        .filter(open -> open.checkpoint().equals(checkpoint))
        .orElseThrow(() -> HistoryFaultException.at(entry.row(), "answers no proposal"));
  }

  private Optional<InstanceEvent.OperationProposed> proposal() {
    return replay
        .instance(operation.runnerId())
        .proposal()
        .filter(open -> open.attempt().equals(attempt));
  }

  private Optional<Instance.Answer> answer() {
    return operation
        .otherEndId()
        .map(other -> replay.instance(other).answers().get(segment()))
        .filter(answer -> proposal().map(answer::isTo).orElse(answer.attempt().equals(attempt)));
  }

  private SegmentId segment() {
    return attempt.step().segmentId();
  }

  private void require(boolean rule, String otherwise) {
    HistoryValidator.require(rule, entry.row(), otherwise);
  }
}
