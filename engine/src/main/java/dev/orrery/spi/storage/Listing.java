package dev.orrery.spi.storage;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import java.util.List;

/** A change to the {@link Catalog} that follows from an event. */
public sealed interface Listing {
  /** Adds the deployment, or replaces the one with its id. */
  record PutDeployment(DeploymentSummary deployment) implements Listing {}

  /** Removes the deployment, its executions and its documents. */
  record RemoveDeployment(String id) implements Listing {}

  /** Adds the dependency, unless it is there. */
  record AddDependency(Dependency dependency) implements Listing {}

  /** Removes the consumer's dependencies. */
  record RemoveDependencies(String consumerId) implements Listing {}

  /**
   * Leaves a {@link Notice} for each dependency that has the deployment at either end; for one of a
   * function, only if it is the producer.
   */
  record Notify(String deploymentId) implements Listing {}

  /** Adds the execution, or replaces the one with its id. */
  record PutExecution(ExecutionInfo execution) implements Listing {}

  /** As {@link Documents#add}. */
  record AddDocument(Documents.Document document) implements Listing {}

  /**
   * Removes the events, the snapshot and the data key under {@code key}, the log lines of these
   * executions, and this content.
   */
  record Purge(String key, List<String> executionIds, List<Digest> content) implements Listing {}
}
