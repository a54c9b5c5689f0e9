package dev.orrery.spi.workflow;

import dev.orrery.dsl.api.value.Value;

/**
 * A workflow to run on another deployment, as a part of a phase. It is left out where the
 * deployment does not exist, or the workflow is not available in its present state.
 *
 * @param force whether to uninstall even a deployment that others consume
 */
public record Errand(String deploymentId, String workflowId, Value.Dict parameters, boolean force) {
  /** One that forces nothing. */
  public Errand(String deploymentId, String workflowId, Value.Dict parameters) {
    this(deploymentId, workflowId, parameters, false);
  }
}
