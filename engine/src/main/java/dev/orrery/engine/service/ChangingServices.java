package dev.orrery.engine.service;

import dev.orrery.api.Requester;

/** The parts of the facade that change things, as one requester has them. */
public record ChangingServices(
    LocalBlueprints blueprints,
    LocalDeployments deployments,
    LocalExecutions executions,
    LocalSchedules schedules,
    LocalPlugins plugins,
    LocalSecrets secrets,
    LocalWebhooks webhooks) {

  /** Makes them, which is cheap. */
  public interface Factory {
    /** A plugin that reads a secret leaves no act, and a person does. */
    ChangingServices of(Requester by, boolean isPerson);
  }
}
