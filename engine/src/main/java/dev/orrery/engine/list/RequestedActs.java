package dev.orrery.engine.list;

import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.ExecutionSpec;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads the requests among a deployment's events as acts. */
final class RequestedActs {
  private RequestedActs() {}

  /**
   * None if another row of the journal is that request's act.
   *
   * @param earlier gives an earlier act about the deployment, since most events do not name it
   * @param started gives the latest start or resume of one of its executions
   */
  static Optional<Act> of(
      DeploymentEvent.Requested event,
      Supplier<Optional<Act>> earlier,
      Supplier<Optional<Act>> started) {
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      return Optional.of(
          act(Act.Subject.DEPLOYMENT, Act.Action.CREATED, created.deploymentId(), event)
              .withDetail("blueprint " + created.revision().blueprintId()));
    } else if (event instanceof DeploymentEvent.CancelRequested) {
      return started.get().map(start -> again(start, Act.Action.CANCELLED, event));
    } else if (event instanceof DeploymentEvent.ExecutionResumed && event.begins().isEmpty()) {
      return started.get().map(start -> again(start, Act.Action.RESUMED, event));
    }
    return earlier.get().flatMap(Act::deploymentId).flatMap(id -> in(id, event));
  }

  private static Optional<Act> in(String deploymentId, DeploymentEvent.Requested event) {
    Act updated = act(Act.Subject.DEPLOYMENT, Act.Action.UPDATED, deploymentId, event);
    if (event instanceof DeploymentEvent.DeploymentRevised) {
      return Optional.of(updated.withDetail("files or inputs"));
    } else if (event instanceof DeploymentEvent.DeploymentLabelled labelled) {
      return Optional.of(updated.withDetail(labelled.labels().describe()));
    } else if (event instanceof DeploymentEvent.DeploymentDeleted) {
      return Optional.of(act(Act.Subject.DEPLOYMENT, Act.Action.DELETED, deploymentId, event));
    } else if (event instanceof DeploymentEvent.ExecutionStarted start) {
      return Optional.of(on(start.order(), Act.Action.STARTED, event).in(deploymentId));
    } else if (event instanceof DeploymentEvent.ExecutionResumed) {
      return event.begins().map(order -> on(order, Act.Action.RESUMED, event).in(deploymentId));
    } else if (event instanceof DeploymentEvent.OfQueue waiting) {
      Act.Action action =
          event instanceof DeploymentEvent.ExecutionQueued
              ? Act.Action.QUEUED
              : Act.Action.CANCELLED;
      return Optional.of(on(waiting.order(), action, event).in(deploymentId));
    }
    return Optional.empty();
  }

  private static Act again(Act start, Act.Action action, DeploymentEvent.Requested event) {
    return new Act(
        start.subject(),
        action,
        start.id(),
        start.deploymentId(),
        start.detail(),
        event.requestedBy(),
        event.reason(),
        event.at());
  }

  private static Act on(
      ExecutionSpec execution, Act.Action action, DeploymentEvent.Requested event) {
    return act(Act.Subject.EXECUTION, action, execution.executionId(), event)
        .withDetail(execution.workflowId());
  }

  private static Act act(
      Act.Subject subject, Act.Action action, String id, DeploymentEvent.Requested event) {
    return Act.of(
        subject,
        action,
        id,
        new Requester(event.requestedBy(), event.reason(), Optional.empty()),
        event.at());
  }
}
