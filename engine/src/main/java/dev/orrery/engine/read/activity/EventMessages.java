package dev.orrery.engine.read.activity;

import dev.orrery.api.Activity;
import dev.orrery.api.OperationRef;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.instance.state.EventMessage;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.spi.storage.LogLine;
import java.util.Optional;

/** Turns events and log lines into the activities that people read. */
public final class EventMessages {
  private EventMessages() {}

  /** Describes the entry that the replay has just applied. */
  public static Activity describe(JournalEntry entry, DeploymentReplay replay) {
    Deployment after = replay.deployment();
    if (entry instanceof JournalEntry.OfInstance own) {
      String id = own.instanceId();
      return describe(
          after.id(), after.latest().orElseThrow().id(), id, own.event(), replay.instance(id));
    }
    return describe(((JournalEntry.OfDeployment) entry).event(), after);
  }

  public static Activity describe(LogLine line) {
    return new Activity(
        line.time(),
        Activity.LOG,
        line.level(),
        line.deploymentId(),
        Optional.of(line.executionId()),
        line.operation().map(OperationRef::runnerId),
        line.operation(),
        Optional.empty(),
        line.message());
  }

  public static Activity describe(DeploymentEvent event, Deployment after) {
    Optional<ExecutionSpec> order = orderOf(event, after);
    String workflow = order.map(ExecutionSpec::workflowId).orElse("");
    return describe(event, after.id(), order.map(ExecutionSpec::executionId), workflow);
  }

  /** For a reader that knows which execution the event is about, and has no state. */
  public static Activity describe(
      DeploymentEvent event, String deploymentId, Optional<String> executionId, String workflow) {
    EventMessage message = event.describe(workflow);
    return new Activity(
        event.at(),
        EventCodec.nameOf(event.getClass()),
        message.level(),
        deploymentId,
        executionId,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        message.text(),
        message.error());
  }

  public static Activity describe(
      String deploymentId,
      String executionId,
      String instanceId,
      InstanceEvent event,
      Instance after) {
    SegmentProgress progress = after.progressIn(event.step().segmentId());
    EventMessage message = event.describe(progress);
    return new Activity(
        event.at(),
        EventCodec.nameOf(event.getClass()),
        message.level(),
        deploymentId,
        Optional.of(executionId),
        Optional.of(instanceId),
        operationOf(event, progress),
        event instanceof InstanceEvent.StateChanged ? Optional.of(after.state()) : Optional.empty(),
        message.text(),
        message.error());
  }

  private static Optional<ExecutionSpec> orderOf(DeploymentEvent event, Deployment after) {
    if (event instanceof DeploymentEvent.OfQueue waiting) {
      return Optional.of(waiting.order());
    }
    return event instanceof DeploymentEvent.OfExecution
            || event instanceof DeploymentEvent.Subscribed
        ? after.latest().map(Execution::spec)
        : Optional.empty();
  }

  private static Optional<OperationRef> operationOf(InstanceEvent event, SegmentProgress progress) {
    if (event instanceof InstanceEvent.ChangesApplied applied) {
      return Optional.of(applied.operation());
    }
    if (event instanceof InstanceEvent.ChangesRefused refused) {
      return Optional.of(refused.operation());
    }
    return event instanceof InstanceEvent.OfAttempt ? progress.operation() : Optional.empty();
  }
}
