package dev.orrery.engine;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.engine.activity.Chronicle;
import dev.orrery.engine.audit.EventStream;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.replay.Replays;
import dev.orrery.spi.storage.Storage;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Reads what happened from the storage, and hears what happens from the actors. */
record LocalActivities(
    Switchboard switchboard,
    Storage storage,
    Replays replays,
    BiFunction<String, Consumer<Activity>, Activities.Watch> watchers,
    Parts parts)
    implements Activities {

  @Override
  public CompletionStage<Void> read(String deploymentId, Consumer<Activity> reader) {
    return switchboard.run(
        () -> {
          // A deleted deployment is in no list, but its history stays.
          if (replays.deploymentOf(deploymentId).info().isEmpty()) {
            throw Deployment.missing(deploymentId);
          }
          Chronicle.read(storage, deploymentId, any -> true, reader);
        });
  }

  @Override
  public CompletionStage<Void> readExecution(String executionId, Consumer<Activity> reader) {
    return switchboard.run(
        () -> {
          ExecutionInfo execution =
              storage
                  .catalog()
                  .execution(executionId)
                  .orElseThrow(() -> LocalExecutions.missing(executionId));
          Chronicle.readExecution(replays, storage.logs(), execution, reader);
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
    return new EventStream(
        storage.history(),
        watchers,
        parts.callbacks(),
        task -> parts.later(parts.settings().safetyInterval(), task),
        switchboard::untilClosed,
        deploymentId,
        afterPosition);
  }

  @Override
  public Watch watchWithEffects(String deploymentId, Consumer<Activity> listener) {
    return watchers.apply(deploymentId, listener);
  }
}
