package dev.orrery.spi.storage;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;

/** A change to the {@link Catalog} that follows from an event. */
public sealed interface Listing {
  /** Adds the deployment, or replaces the one with its id. */
  record PutDeployment(DeploymentInfo deployment) implements Listing {}

  /** Removes the deployment and its executions. */
  record RemoveDeployment(String id) implements Listing {}

  /** Adds the dependency, unless it is there. */
  record AddDependency(Dependency dependency) implements Listing {}

  /** Removes the consumer's dependencies. */
  record RemoveDependencies(String consumerId) implements Listing {}

  /**
   * Leaves a {@link Notice} for each dependency, but those of functions, that has the deployment at
   * either end.
   */
  record Notify(String deploymentId) implements Listing {}

  /** Adds the execution, or replaces the one with its id. */
  record PutExecution(ExecutionInfo execution) implements Listing {}
}
