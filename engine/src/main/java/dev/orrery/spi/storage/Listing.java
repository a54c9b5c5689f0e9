package dev.orrery.spi.storage;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;

/** A change to the {@link Catalog} that follows from an event. */
public sealed interface Listing {
  /** Adds the deployment, or replaces the one with its id. */
  record PutDeployment(DeploymentInfo deployment) implements Listing {}

  /** Removes the deployment and its executions. */
  record RemoveDeployment(String id) implements Listing {}

  /** Adds the execution, or replaces the one with its id. */
  record PutExecution(ExecutionInfo execution) implements Listing {}
}
