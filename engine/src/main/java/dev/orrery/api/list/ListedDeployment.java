package dev.orrery.api.list;

import dev.orrery.api.DeploymentHealth;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Deployments;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A deployment in a list.
 *
 * @param latestExecutionId the execution that started last
 * @param health as of the end of its last execution
 */
public record ListedDeployment(
    DeploymentSummary summary, Optional<String> latestExecutionId, DeploymentHealth health) {
  public DeploymentInfo info() {
    return summary.info();
  }

  /** One that is read without a list, and so names no execution. */
  public static CompletionStage<ListedDeployment> of(Deployments all, String id) {
    return all.summary(id)
        .thenCompose(
            summary ->
                all.health(id)
                    .thenApply(health -> new ListedDeployment(summary, Optional.empty(), health)));
  }

  public String stateDisplay() {
    return health.display(info().state());
  }

  /** Cloudify's word for how it stands as a whole. */
  public String deploymentStatus() {
    String latest = summary.latestExecutionStatus();
    boolean good =
        info().state() == DeploymentState.STARTED
            && !latest.equals("failed")
            && health.unavailable() == 0
            && health.drifted() == 0;
    return latest.equals("in_progress") ? latest : good ? "good" : "requires_attention";
  }
}
