package dev.orrery.engine.deployment;

import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;

/** What the child that drives a deployment's execution hears. The driver adds its own. */
public interface DriverCommand {
  /** The deployment's state, after each change to it. */
  record Proceed(Deployment state) implements DriverCommand {}

  /** The deployment journaled something while the driver planned the end: plan it again. */
  record PlanAgain() implements DriverCommand {}

  /** Makes the driver of a deployment's unfinished execution. */
  interface Factory {
    Behavior<DriverCommand> create(Deployment state, ActorRef<DeploymentCommand> deployment);
  }

  /** Start nothing more, and stop when the running operations have their outcomes. */
  record Drain() implements DriverCommand {}
}
