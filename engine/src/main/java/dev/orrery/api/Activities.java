package dev.orrery.api;

import dev.orrery.api.audit.AuditEvent;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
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

  /**
   * A deployment's journaled events in their order, first those that are stored and then the new
   * ones. It may be subscribed to before the deployment exists, and it does not complete. When the
   * engine closes, subscribers get a {@link Refusal}.
   *
   * @param afterPosition 0 to begin at the start, or the position of the last event that was dealt
   *     with, to go on from there with none lost or repeated
   */
  Flow.Publisher<AuditEvent> events(String deploymentId, long afterPosition);

  /** Closing it ends the listening. */
  interface Watch extends AutoCloseable {
    @Override
    void close();
  }
}
