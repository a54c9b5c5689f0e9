package dev.orrery.engine.read.feed;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.audit.Act;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealedAct;
import java.util.Optional;

/** Turns rows into the feed's events, with no replay. */
final class FeedEvents {
  private FeedEvents() {}

  static FeedEvent of(
      JournalEntry entry, String deploymentId, Optional<FeedReader.ExecutionNames> execution) {
    Optional<ExecutionStatus> status = statusAfter(entry.event());
    return new FeedEvent(
        entry.row().position(),
        entry.time(),
        status.isPresent() ? FeedEvent.Kind.EXECUTION_ENDED : kindOf(entry.event()),
        entry.row().type(),
        Optional.of(deploymentId),
        execution.map(FeedReader.ExecutionNames::id),
        StreamNames.instanceOf(entry.row().stream()),
        status,
        messageOf(entry, execution.map(FeedReader.ExecutionNames::workflow).orElse("")),
        Optional.empty(),
        Optional.of(entry.row().payload()));
  }

  /** Everyone hears of a purge, but only admins who asked for it, and why. */
  static Optional<FeedEvent> ofAct(JournalRow row, boolean withActs) {
    Act act = SealedAct.read(row).act();
    boolean purge = act.subject() == Act.Subject.DEPLOYMENT && act.action() == Act.Action.PURGED;
    if (!withActs && !purge) {
      return Optional.empty();
    }
    return Optional.of(
        new FeedEvent(
            row.position(),
            act.at(),
            purge ? FeedEvent.Kind.DEPLOYMENT_PURGED : FeedEvent.Kind.ACT,
            act.kind(),
            act.deploymentId(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            withActs ? messageOf(act) : "purged",
            Optional.of(act).filter(any -> withActs),
            Optional.empty()));
  }

  private static Optional<ExecutionStatus> statusAfter(Object event) {
    if (event instanceof DeploymentEvent.ExecutionEnded ended) {
      return Optional.of(ended.conclusion().status());
    }
    return event instanceof DeploymentEvent.ExecutionWithdrawn
        ? Optional.of(ExecutionStatus.CANCELLED)
        : Optional.empty();
  }

  private static FeedEvent.Kind kindOf(Object event) {
    if (event instanceof DeploymentEvent.DeploymentCreated) {
      return FeedEvent.Kind.DEPLOYMENT_CREATED;
    }
    if (event instanceof DeploymentEvent.DeploymentDeleted) {
      return FeedEvent.Kind.DEPLOYMENT_DELETED;
    }
    return event instanceof DeploymentEvent.ExecutionStarted
            || event instanceof DeploymentEvent.ExecutionResumed
        ? FeedEvent.Kind.EXECUTION_STARTED
        : FeedEvent.Kind.EVENT;
  }

  private static String messageOf(JournalEntry entry, String workflow) {
    if (entry.event() instanceof InstanceEvent.OperationStarted started) {
      return "%s, attempt %d".formatted(started.operation().name(), started.attempt().number());
    }
    return entry instanceof JournalEntry.OfDeployment own
        ? own.event().describe(workflow).text()
        : ((InstanceEvent) entry.event()).describe(SegmentProgress.NONE).text();
  }

  private static String messageOf(Act act) {
    return act.subject().label()
        + (act.id().isEmpty() ? "" : " '" + act.id() + "'")
        + " %s by %s".formatted(act.action().label(), act.requestedBy())
        + act.reason().map(" (%s)"::formatted).orElse("");
  }
}
