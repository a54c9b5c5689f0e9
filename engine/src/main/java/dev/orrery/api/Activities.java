package dev.orrery.api;

import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** What happened in a deployment: its events and its operations' log lines. */
public interface Activities {
  /** Passes on all that is stored about a deployment, oldest first. */
  CompletionStage<Void> read(String deploymentId, Consumer<Activity> reader);

  /** Passes on all that is stored about one execution, oldest first. */
  CompletionStage<Void> readExecution(String executionId, Consumer<Activity> reader);

  /**
   * Tells the listener what happens in a deployment from now on. It is called on the engine's
   * threads, several at a time, and must return quickly.
   */
  Watch watch(String deploymentId, Consumer<Activity> listener);

  /** The same, and also what its executions cause in other deployments: children, and consumers. */
  Watch watchWithEffects(String deploymentId, Consumer<Activity> listener);

  /** Closing it ends the listening. */
  interface Watch extends AutoCloseable {
    @Override
    void close();
  }
}
