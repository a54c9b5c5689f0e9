package dev.orrery.spi.storage;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import java.util.List;
import java.util.Optional;

/**
 * What there is to list. Blueprints are kept here and nowhere else; deployments and executions
 * follow from the journal, through {@link Listing}s.
 */
public interface Catalog {
  /** Adds a blueprint, durably, and returns false if its id is taken. */
  boolean addBlueprint(BlueprintInfo blueprint);

  /** Adds a blueprint or replaces the one with its id, durably. */
  void putBlueprint(BlueprintInfo blueprint);

  /** Removes a blueprint, durably, and returns false if there was none. */
  boolean removeBlueprint(String id);

  Optional<BlueprintInfo> blueprint(String id);

  /** In order of id. */
  List<BlueprintInfo> blueprints();

  Optional<DeploymentInfo> deployment(String id);

  /** In order of id. */
  List<DeploymentInfo> deployments();

  Optional<ExecutionInfo> execution(String id);

  /** In the order in which they started. */
  List<ExecutionInfo> executions();

  /** In the order in which they started. */
  List<ExecutionInfo> executionsOf(String deploymentId);

  /** Those that have not ended, in the order in which they started. */
  List<ExecutionInfo> unfinishedExecutions();
}
