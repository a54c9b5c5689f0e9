package dev.orrery.api.list;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentSummary;
import java.util.Optional;

/**
 * A deployment in a list.
 *
 * @param latestExecutionId the execution that started last
 */
public record ListedDeployment(DeploymentSummary summary, Optional<String> latestExecutionId) {
  public DeploymentInfo info() {
    return summary.info();
  }
}
