package dev.orrery.engine.activity;

import dev.orrery.api.Activity;
import dev.orrery.api.Cancellation;
import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.deployment.Conclusion;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.instance.Instance;
import dev.orrery.engine.instance.InstanceEvent;
import dev.orrery.engine.instance.Progress;
import dev.orrery.engine.instance.Seconds;
import dev.orrery.engine.journal.EventCodec;
import dev.orrery.engine.property.Change;
import dev.orrery.spi.storage.LogLine;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells events in words. */
public final class Narrator {
  private Narrator() {}

  private record Words(LogLevel level, String message) {
    static Words info(String message) {
      return new Words(LogLevel.INFO, message);
    }

    /** What only someone who looks into the engine's workings needs. */
    static Words detail(String message) {
      return new Words(LogLevel.DEBUG, message);
    }
  }

  public static Activity tell(LogLine line) {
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

  public static Activity tell(DeploymentEvent event, Deployment after) {
    Optional<Order> order = orderOf(event, after);
    Words words = words(event, order.map(Order::workflowId).orElse(""));
    return new Activity(
        event.at(),
        EventCodec.nameOf(event.getClass()),
        words.level(),
        after.id(),
        order.map(Order::executionId),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        words.message());
  }

  public static Activity tell(
      String deploymentId,
      String executionId,
      String instanceId,
      InstanceEvent event,
      Instance after) {
    Progress progress = after.progressIn(event.step().segmentId());
    Words words = words(event, progress);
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

  private static Optional<Order> orderOf(DeploymentEvent event, Deployment after) {
    if (event instanceof DeploymentEvent.OfQueue waiting) {
      return Optional.of(waiting.order());
    }
    return event instanceof DeploymentEvent.OfExecution
            || event instanceof DeploymentEvent.Subscribed
        ? after.latest().map(Execution::order)
        : Optional.empty();
  }

  private static Optional<OperationRef> operationOf(InstanceEvent event, Progress progress) {
    if (event instanceof InstanceEvent.ChangesApplied applied) {
      return Optional.of(applied.operation());
    }
    if (event instanceof InstanceEvent.ChangesRefused refused) {
      return Optional.of(refused.operation());
    }
    return event instanceof InstanceEvent.OfAttempt ? progress.operation() : Optional.empty();
  }

  private static Words words(DeploymentEvent event, String workflow) {
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      return Words.info(
          "created from the blueprint '%s' by %s"
              .formatted(created.revision().blueprintId(), created.requestedBy()));
    }
    if (event instanceof DeploymentEvent.DeploymentRevised revised) {
      return Words.info("given changed files or inputs by " + revised.requestedBy());
    }
    if (event instanceof DeploymentEvent.DeploymentLabelled labelled) {
      return Words.info(labelled.labels().inWords() + " by " + labelled.requestedBy());
    }
    if (event instanceof DeploymentEvent.DeploymentDeleted deleted) {
      return Words.info("deleted by " + deleted.requestedBy());
    }
    if (event instanceof DeploymentEvent.DeploymentPurged) {
      return Words.info("purged");
    }
    if (event instanceof DeploymentEvent.Sealed seal) {
      return Words.detail("sealed as " + seal.digest());
    }
    if (event instanceof DeploymentEvent.ExecutionStarted started) {
      return Words.info(workflow + " started by " + started.order().requestedBy());
    }
    if (event instanceof DeploymentEvent.Subscribed subscribed) {
      Subscription subscription = subscribed.subscription();
      return Words.detail(
          "%s uses the deployment '%s'"
              .formatted(subscription.holders().get(0), subscription.producerId()));
    }
    if (event instanceof DeploymentEvent.ExecutionQueued queued) {
      return Words.info(workflow + " queued by " + queued.requestedBy());
    }
    if (event instanceof DeploymentEvent.ExecutionWithdrawn withdrawn) {
      return new Words(
          LogLevel.WARNING, workflow + " taken out of the queue by " + withdrawn.requestedBy());
    }
    if (event instanceof DeploymentEvent.ExecutionResumed resumed) {
      return Words.info(workflow + " resumed by " + resumed.requestedBy());
    }
    if (event instanceof DeploymentEvent.PhaseStarted started) {
      return Words.detail("phase '" + started.phase().name() + "' started");
    }
    if (event instanceof DeploymentEvent.CancelRequested cancel) {
      String what = cancel.how() == Cancellation.FORCE ? "forced cancel" : cancel.how().label();
      return new Words(
          LogLevel.WARNING, what + " of " + workflow + " asked for by " + cancel.requestedBy());
    }
    Conclusion conclusion = ((DeploymentEvent.ExecutionEnded) event).conclusion();
    return switch (conclusion.status()) {
      case FAILED ->
          new Words(LogLevel.ERROR, workflow + " failed: " + conclusion.error().orElse(""));
      case CANCELLED -> new Words(LogLevel.WARNING, workflow + " was cancelled");
      default -> Words.info(workflow + " succeeded");
    };
  }

  private static Words words(InstanceEvent event, Progress progress) {
    if (event instanceof InstanceEvent.Ending ending) {
      return words(ending);
    }
    if (event instanceof InstanceEvent.StateChanged changed) {
      return Words.info(changed.state().label());
    }
    if (event instanceof InstanceEvent.OperationStarted) {
      return Words.info(
          progress.retries() == 0 ? "started" : "started (retry " + progress.retries() + ")");
    }
    if (event instanceof InstanceEvent.Announced announced) {
      return Words.info(announced.message());
    }
    if (event instanceof InstanceEvent.SystemPropertiesSet set) {
      return Words.detail(
          Stream.concat(
                  set.values().entries().keySet().stream().map(key -> "noted " + key),
                  set.removed().stream().map(key -> "cleared " + key))
              .collect(Collectors.joining(", ")));
    }
    if (event instanceof InstanceEvent.TargetAnswered answered) {
      return Words.detail("the target " + answered.targetId() + " has run its side");
    }
    if (event instanceof InstanceEvent.OperationProposed proposed) {
      return Words.detail(
          "asks " + proposed.otherId() + " to change " + list(proposed.other().paths()));
    }
    if (event instanceof InstanceEvent.ChangesRefused) {
      return Words.detail("its changes were refused, as they met another writer's");
    }
    List<ValuePath> changed = event.changes().stream().map(Change::path).toList();
    return Words.detail("changed " + (changed.isEmpty() ? "nothing" : list(changed)));
  }

  private static Words words(InstanceEvent.Ending ending) {
    if (ending instanceof InstanceEvent.OperationFailed failed) {
      return failed.ignored()
          ? new Words(LogLevel.WARNING, "failed, which is ignored: " + failed.message())
          : new Words(LogLevel.ERROR, "failed: " + failed.message());
    }
    if (ending instanceof InstanceEvent.OperationRescheduled retry) {
      String delay = Seconds.of(Duration.between(retry.at(), retry.until()));
      return new Words(LogLevel.WARNING, "will be retried in " + delay + " s: " + retry.message());
    }
    if (ending instanceof InstanceEvent.OperationAwaiting awaiting) {
      return Words.info("waits: " + awaiting.message());
    }
    if (ending instanceof InstanceEvent.OperationAbandoned abandoned) {
      return new Words(LogLevel.WARNING, "was " + abandoned.message());
    }
    if (ending instanceof InstanceEvent.OperationDiscarded) {
      return Words.info("will run again, as another operation changed what it read and wrote");
    }
    return Words.info("succeeded");
  }

  private static String list(List<ValuePath> paths) {
    return paths.stream().map(ValuePath::toString).distinct().collect(Collectors.joining(", "));
  }
}
