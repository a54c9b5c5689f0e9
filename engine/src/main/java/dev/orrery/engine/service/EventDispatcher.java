package dev.orrery.engine.service;

import dev.orrery.engine.cluster.ClusterActivityRelay;
import dev.orrery.engine.composition.SealSubscriptions;
import dev.orrery.engine.cron.ScheduleRunner;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentActor;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.runtime.ClusterNotification;
import dev.orrery.engine.runtime.Placement;
import dev.orrery.engine.runtime.StateObserver;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * Passes on what has happened, on this node or on another, to the parts that must act on it.
 *
 * @param soon runs a task after a short delay
 */
public record EventDispatcher(
    ActivityWatchers watchers,
    ClusterActivityRelay relay,
    SealSubscriptions seals,
    ExecutionRecovery recovery,
    LocalSchedules schedules,
    ScheduleRunner scheduleRunner,
    Runnable removePurgedFolders,
    Placement placement,
    Executor soon,
    StateObserver observer)
    implements DeploymentActor.Listener {
  @Override
  public void journaled(DeploymentEvent event, Deployment after) {
    watchers.journaled(event, after);
    observer.deployment(after);
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      schedules.expectDefaultsOf(created.revision());
    } else if (event instanceof DeploymentEvent.DeploymentPurged purged) {
      tellEveryNode(new ClusterNotification.Purged(purged.at()));
    } else if (event instanceof DeploymentEvent.ExecutionQueued queued
        && after
            .unfinished()
            .filter(cause -> queued.order().causedBy().equals(Optional.of(cause.id())))
            .isPresent()) {
      recovery.followedUp(after.id(), queued.order().executionId());
    } else if (event instanceof DeploymentEvent.Sealed) {
      tellEveryNode(new ClusterNotification.Sealed(after.id(), after.head().seal()));
      recovery.sealed(after.id());
    }
  }

  @Override
  public void writeFailed(Deployment state) {
    watchers.unwritable(state);
  }

  public void scheduleDue(Instant time) {
    ClusterNotification due = new ClusterNotification.Due(time);
    tellEveryNode(due);
    if (placement.isShared()) {
      // A node that has just joined knows nobody to tell yet.
      soon.execute(() -> placement.publish(due));
    }
  }

  /** A node does not receive what it publishes. */
  private void tellEveryNode(ClusterNotification notification) {
    receive(notification);
    placement.publish(notification);
  }

  public void receive(ClusterNotification notification) {
    if (notification instanceof ClusterNotification.Sealed sealed) {
      seals.sealed(sealed.deploymentId(), sealed.seal());
    } else if (notification instanceof ClusterNotification.Due due) {
      scheduleRunner.expect(due.time());
    } else if (notification instanceof ClusterNotification.Purged) {
      removePurgedFolders.run();
    } else if (notification instanceof ClusterNotification.Watched watched) {
      relay.receive(watched);
    } else if (notification instanceof ClusterNotification.Happened happened) {
      relay.receive(happened);
    }
  }
}
