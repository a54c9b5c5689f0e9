package dev.orrery.spi.plugin;

import dev.orrery.api.Caller;
import dev.orrery.api.Dependency;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.api.Refusal;
import dev.orrery.spi.rest.RestRequest;
import dev.orrery.spi.rest.RestResponse;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * An attempt's way to the rest of the engine. Calls block. One that the engine refuses throws its
 * {@link Refusal}.
 */
public interface Neighbourhood {
  /** The instance that runs the attempt, under whose name to ask the engine for things. */
  Caller caller();

  /** Asks the engine anything, and waits for the answer. Do not wait for an execution's end so. */
  <T> T call(Function<Orrery, CompletionStage<T>> request) throws InterruptedException;

  /** Calls Cloudify's REST API as the execution's user, with no server. */
  default RestResponse rest(RestRequest request) {
    throw Refusal.unsupported("this engine has no REST API");
  }

  Neighbour find(String deploymentId) throws InterruptedException;

  /**
   * Journals that this instance uses a deployment, in place of what it said of that one before (in
   * a relationship's operation: before, along this link). That holds while the instance is live.
   * The mirrors' properties are set now, as the attempt's own writes, and again whenever the
   * producer's values change. It is refused if it would close a cycle of deployments.
   *
   * @param onChange a workflow to queue on this deployment after each such change
   */
  void subscribe(
      String deploymentId, Dependency.Kind kind, List<Mirror> mirrors, Optional<String> onChange)
      throws InterruptedException;

  /**
   * Queues a workflow on another deployment as a part of this execution, with the same retries. It
   * is started once for this step, however many attempts ask, and they all get it as it is now.
   */
  ExecutionInfo run(ExecutionRequest request) throws InterruptedException;
}
