package dev.orrery.engine.service;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.engine.audit.EventStream;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.read.activity.ActivityReader;
import dev.orrery.engine.read.feed.PagedPublisher;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.Storage;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Reads what happened from the storage, and hears what happens from the actors. */
public record LocalActivities(
    DeploymentClient client,
    Storage storage,
    StateLoader stateLoader,
    BiFunction<String, Consumer<Activity>, Activities.Watch> watchers,
    Executor callbacks,
    Executor afterSafetyInterval)
    implements Activities {

  @Override
  public CompletionStage<Void> read(String deploymentId, Consumer<Activity> reader) {
    return client.run(
        () -> {
          // A deleted deployment is in no list, but its history stays.
          if (stateLoader.deploymentOf(deploymentId).info().isEmpty()) {
            throw Deployment.missing(deploymentId);
          }
          ActivityReader.read(storage, deploymentId, any -> true, reader);
        });
  }

  @Override
  public CompletionStage<Void> readExecution(String executionId, Consumer<Activity> reader) {
    return client.run(
        () -> {
          ExecutionInfo execution =
              storage
                  .catalog()
                  .execution(executionId)
                  .orElseThrow(() -> LocalExecutions.missing(executionId));
          ActivityReader.readExecution(stateLoader, storage.logs(), execution, reader);
        });
  }

  @Override
  public Watch watch(String deploymentId, Consumer<Activity> listener) {
    return watchers.apply(
        deploymentId,
        activity -> {
          if (activity.deploymentId().equals(deploymentId)) {
            listener.accept(activity);
          }
        });
  }

  @Override
  public Flow.Publisher<AuditEvent> events(String deploymentId, long afterPosition) {
    // The timer starts the actor system, which the subscriber's thread must not wait for.
    Executor muchLater = task -> callbacks.execute(() -> afterSafetyInterval.execute(task));
    return new PagedPublisher<>(
        () ->
            new EventStream(
                storage.history(),
                new ContentStore(storage.blobs()),
                watchers,
                muchLater,
                deploymentId,
                afterPosition),
        callbacks,
        client::untilClosed);
  }

  @Override
  public Watch watchWithEffects(String deploymentId, Consumer<Activity> listener) {
    return watchers.apply(deploymentId, listener);
  }
}
