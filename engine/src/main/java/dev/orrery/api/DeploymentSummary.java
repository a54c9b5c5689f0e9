package dev.orrery.api;

import java.util.Optional;

/**
 * A deployment, with what else a list can tell without reading its journal.
 *
 * @param topology changes whenever its plan, inputs or set of instances do
 * @param latestStatus that of the execution that started last
 */
public record DeploymentSummary(
    DeploymentInfo info, Digest topology, Optional<ExecutionStatus> latestStatus) {
  /** Cloudify's word for how its latest execution stands. */
  public String latestExecutionStatus() {
    return switch (latestStatus.orElse(ExecutionStatus.TERMINATED)) {
      case TERMINATED -> "completed";
      case FAILED -> "failed";
      case CANCELLED -> "cancelled";
      default -> "in_progress";
    };
  }
}
