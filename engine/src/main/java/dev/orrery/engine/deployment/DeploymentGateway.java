package dev.orrery.engine.deployment;

import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** The way to the storage's threads and to the deployments' actors. */
public interface DeploymentGateway {
  /** Does work that may block, on a thread that may. */
  <T> CompletionStage<T> call(Supplier<T> work);

  /**
   * Prepares a request from what is stored and has the deployment decide it, again if the
   * deployment has changed in between.
   *
   * @param prepare may block; gives no request when there is nothing to do
   */
  CompletionStage<Void> submit(String deploymentId, Supplier<Optional<DeploymentChange>> prepare);
}
