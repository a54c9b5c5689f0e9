package dev.orrery.engine.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Label;
import dev.orrery.api.notification.NotificationType;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Something that others are told of. It holds no sensitive value, and is a stored form.
 *
 * @param labels those that the deployment had at the time
 * @param execution as it stood after the event
 */
record Notification(
    long position,
    Instant time,
    NotificationType type,
    List<Label> labels,
    ExecutionInfo execution,
    boolean resumed,
    Optional<Verdicts> verdicts) {
  /** How many instances were and are unavailable or drifted, and the first of those that are. */
  record Verdicts(int before, int after, List<String> instances) {}

  /** None if nobody is told of such an event. */
  static Optional<Notification> of(DeploymentStates.Transition transition) {
    DeploymentEvent event = transition.event();
    Deployment after = transition.after();
    return typeOf(event)
        .map(
            type ->
                new Notification(
                    transition.position(),
                    event.at(),
                    type,
                    after.info().orElseThrow().labels(),
                    masked(
                        event instanceof DeploymentEvent.OfQueue queued
                            ? queued.info(after)
                            : after.latestInfo()),
                    event instanceof DeploymentEvent.ExecutionResumed,
                    verdictsOf(event)));
  }

  private static Optional<NotificationType> typeOf(DeploymentEvent event) {
    if (event instanceof DeploymentEvent.ExecutionQueued) {
      return Optional.of(NotificationType.EXECUTION_QUEUED);
    } else if (event instanceof DeploymentEvent.ExecutionStarted
        || event instanceof DeploymentEvent.ExecutionResumed) {
      return Optional.of(NotificationType.EXECUTION_STARTED);
    } else if (event instanceof DeploymentEvent.ExecutionWithdrawn) {
      return Optional.of(NotificationType.EXECUTION_CANCELLED);
    } else if (event instanceof DeploymentEvent.ExecutionEnded ended) {
      return Optional.of(
          switch (ended.conclusion().status()) {
            case FAILED -> NotificationType.EXECUTION_FAILED;
            case CANCELLED -> NotificationType.EXECUTION_CANCELLED;
            default -> NotificationType.EXECUTION_SUCCEEDED;
          });
    } else if (event instanceof DeploymentEvent.HealthChanged) {
      return Optional.of(NotificationType.HEALTH_CHANGED);
    } else if (event instanceof DeploymentEvent.DriftChanged) {
      return Optional.of(NotificationType.DRIFT_CHANGED);
    }
    return Optional.empty();
  }

  private static Optional<Verdicts> verdictsOf(DeploymentEvent event) {
    return event instanceof DeploymentEvent.VerdictsChanged changed
        ? Optional.of(new Verdicts(changed.before(), changed.after(), changed.instances()))
        : Optional.empty();
  }

  private static ExecutionInfo masked(ExecutionInfo it) {
    return new ExecutionInfo(
        it.id(),
        it.deploymentId(),
        it.blueprintId(),
        it.workflowId(),
        (Value.Dict) Sensitives.mask(it.parameters()),
        it.status(),
        it.error(),
        it.failures(),
        it.createdBy(),
        it.causedBy(),
        it.createdAt(),
        it.startedAt(),
        it.endedAt());
  }

  /** The same each time that it is sent. A position alone is given again after a restore. */
  String id() {
    return Digest.of((execution.id() + " " + position + " " + time).getBytes(UTF_8))
        .hex()
        .substring(0, 32);
  }
}
