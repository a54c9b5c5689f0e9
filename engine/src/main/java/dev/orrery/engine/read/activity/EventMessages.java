package dev.orrery.engine.read.activity;

import dev.orrery.api.Activity;
import dev.orrery.api.Cancellation;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionResult;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.instance.state.DurationText;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.property.PropertyChange;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.spi.storage.LogLine;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells events in words. */
public final class EventMessages {
  private EventMessages() {}

  private record Message(LogLevel level, String message) {
    static Message info(String message) {
      return new Message(LogLevel.INFO, message);
    }

    /** What only someone who looks into the engine's workings needs. */
    static Message detail(String message) {
      return new Message(LogLevel.DEBUG, message);
    }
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
    Message words = words(event, order.map(ExecutionSpec::workflowId).orElse(""));
    return new Activity(
        event.at(),
        EventCodec.nameOf(event.getClass()),
        words.level(),
        after.id(),
        order.map(ExecutionSpec::executionId),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        words.message());
  }

  public static Activity describe(
      String deploymentId,
      String executionId,
      String instanceId,
      InstanceEvent event,
      Instance after) {
    SegmentProgress progress = after.progressIn(event.step().segmentId());
    Message words = words(event, progress);
    return new Activity(
        event.at(),
        EventCodec.nameOf(event.getClass()),
        words.level(),
        deploymentId,
        Optional.of(executionId),
        Optional.of(instanceId),
        operationOf(event, progress),
        event instanceof InstanceEvent.StateChanged ? Optional.of(after.state()) : Optional.empty(),
        words.message());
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

  private static Message words(DeploymentEvent event, String workflow) {
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      return Message.info(
          "created from the blueprint '%s' by %s"
              .formatted(created.revision().blueprintId(), created.requestedBy()));
    }
    if (event instanceof DeploymentEvent.DeploymentRevised revised) {
      return Message.info("given changed files or inputs by " + revised.requestedBy());
    }
    if (event instanceof DeploymentEvent.DeploymentLabelled labelled) {
      return Message.info(labelled.labels().describe() + " by " + labelled.requestedBy());
    }
    if (event instanceof DeploymentEvent.DeploymentDeleted deleted) {
      return Message.info("deleted by " + deleted.requestedBy());
    }
    if (event instanceof DeploymentEvent.DeploymentPurged) {
      return Message.info("purged");
    }
    if (event instanceof DeploymentEvent.Sealed seal) {
      return Message.detail("sealed as " + seal.digest());
    }
    if (event instanceof DeploymentEvent.ExecutionStarted started) {
      return Message.info(workflow + " started by " + started.order().requestedBy());
    }
    if (event instanceof DeploymentEvent.Subscribed subscribed) {
      Subscription subscription = subscribed.subscription();
      return Message.detail(
          "%s uses the deployment '%s'"
              .formatted(subscription.holders().get(0), subscription.producerId()));
    }
    if (event instanceof DeploymentEvent.ExecutionQueued queued) {
      return Message.info(workflow + " queued by " + queued.requestedBy());
    }
    if (event instanceof DeploymentEvent.ExecutionWithdrawn withdrawn) {
      return new Message(
          LogLevel.WARNING, workflow + " taken out of the queue by " + withdrawn.requestedBy());
    }
    if (event instanceof DeploymentEvent.ExecutionResumed resumed) {
      return Message.info(workflow + " resumed by " + resumed.requestedBy());
    }
    if (event instanceof DeploymentEvent.PhaseStarted started) {
      return Message.detail("phase '" + started.phase().name() + "' started");
    }
    if (event instanceof DeploymentEvent.CancelRequested cancel) {
      String what = cancel.how() == Cancellation.FORCE ? "forced cancel" : cancel.how().label();
      return new Message(
          LogLevel.WARNING, what + " of " + workflow + " asked for by " + cancel.requestedBy());
    }
    ExecutionResult result = ((DeploymentEvent.ExecutionEnded) event).conclusion();
    return switch (result.status()) {
      case FAILED ->
          new Message(LogLevel.ERROR, workflow + " failed: " + result.error().orElse(""));
      case CANCELLED -> new Message(LogLevel.WARNING, workflow + " was cancelled");
      default -> Message.info(workflow + " succeeded");
    };
  }

  private static Message words(InstanceEvent event, SegmentProgress progress) {
    if (event instanceof InstanceEvent.Ending ending) {
      return words(ending);
    }
    if (event instanceof InstanceEvent.StateChanged changed) {
      return Message.info(changed.state().label());
    }
    if (event instanceof InstanceEvent.OperationStarted) {
      return Message.info(
          progress.retries() == 0 ? "started" : "started (retry " + progress.retries() + ")");
    }
    if (event instanceof InstanceEvent.Announced announced) {
      return Message.info(announced.message());
    }
    if (event instanceof InstanceEvent.SystemPropertiesSet set) {
      return Message.detail(
          Stream.concat(
                  set.values().entries().keySet().stream().map(key -> "noted " + key),
                  set.removed().stream().map(key -> "cleared " + key))
              .collect(Collectors.joining(", ")));
    }
    if (event instanceof InstanceEvent.TargetAnswered answered) {
      return Message.detail("the target " + answered.targetId() + " has run its side");
    }
    if (event instanceof InstanceEvent.OperationProposed proposed) {
      return Message.detail(
          "asks " + proposed.otherId() + " to change " + list(proposed.other().paths()));
    }
    if (event instanceof InstanceEvent.ChangesRefused) {
      return Message.detail("its changes were refused, as they met another writer's");
    }
    List<ValuePath> changed = event.changes().stream().map(PropertyChange::path).toList();
    return Message.detail("changed " + (changed.isEmpty() ? "nothing" : list(changed)));
  }

  private static Message words(InstanceEvent.Ending ending) {
    if (ending instanceof InstanceEvent.OperationFailed failed) {
      return failed.ignored()
          ? new Message(LogLevel.WARNING, "failed, which is ignored: " + failed.message())
          : new Message(LogLevel.ERROR, "failed: " + failed.message());
    }
    if (ending instanceof InstanceEvent.OperationRescheduled retry) {
      String delay = DurationText.of(Duration.between(retry.at(), retry.until()));
      return new Message(
          LogLevel.WARNING, "will be retried in " + delay + " s: " + retry.message());
    }
    if (ending instanceof InstanceEvent.OperationAwaiting awaiting) {
      return Message.info("waits: " + awaiting.message());
    }
    if (ending instanceof InstanceEvent.OperationAbandoned abandoned) {
      return new Message(LogLevel.WARNING, "was " + abandoned.message());
    }
    if (ending instanceof InstanceEvent.OperationDiscarded) {
      return Message.info("will run again, as another operation changed what it read and wrote");
    }
    return Message.info("succeeded");
  }

  private static String list(List<ValuePath> paths) {
    return paths.stream().map(ValuePath::toString).distinct().collect(Collectors.joining(", "));
  }
}
