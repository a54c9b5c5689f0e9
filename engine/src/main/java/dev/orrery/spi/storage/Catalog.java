package dev.orrery.spi.storage;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentSummary;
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

  Optional<DeploymentSummary> summary(String deploymentId);

  /** In order of id. */
  List<DeploymentSummary> summaries();

  default Optional<DeploymentInfo> deployment(String id) {
    return summary(id).map(DeploymentSummary::info);
  }

  /** In order of id. */
  default List<DeploymentInfo> deployments() {
    return summaries().stream().map(DeploymentSummary::info).toList();
  }

  Optional<ExecutionInfo> execution(String id);

  /** In the order in which they started. */
  List<ExecutionInfo> executions();

  /** In the order in which they started. */
  List<ExecutionInfo> executionsOf(String deploymentId);

  /** In the order in which they started. */
  List<ExecutionInfo> executionsCausedBy(String executionId);

  /** In order of consumer, then of producer, as in the next two. */
  List<Dependency> dependencies();

  List<Dependency> consumersOf(String producerId);

  List<Dependency> producersOf(String consumerId);

  /** All that have not been dismissed. */
  List<Notice> notices();

  /** Those with this deployment at either end. */
  List<Notice> noticesAbout(String deploymentId);

  /**
   * Leaves notices, durably, as {@link Listing.Notify} does: for a change that is no event of the
   * deployment's. A catalog that does not has held values follow a secret only at the next seal.
   */
  default void leaveNotices(String deploymentId) {}

  /** Removes a notice, unless it has been given again since it was read. */
  void dismiss(Notice notice);

  /** Those that have not ended, in the order in which they started. */
  List<ExecutionInfo> unfinishedExecutions();

  /**
   * The same catalog, whose changes of blueprints also store this, in a store that has a {@link
   * Journal}.
   */
  default Catalog with(Recording recording) {
    return this;
  }
}
