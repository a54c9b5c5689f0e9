package dev.orrery.engine.runtime;

import dev.orrery.api.Activity;
import dev.orrery.api.Digest;
import java.time.Instant;
import java.util.Optional;

/** What one engine tells the others. Each only saves them time: the storage has the truth. */
public sealed interface ClusterNotification {
  /** A deployment has journaled this seal. */
  record Sealed(String deploymentId, Optional<Digest> seal) implements ClusterNotification {}

  /** A deployment was purged then, and a node may still have its working folder. */
  record Purged(Instant time) implements ClusterNotification {}

  /** A schedule is due then. */
  record Due(Instant time) implements ClusterNotification {}

  /** Someone listens to the deployment, for some time from now. */
  record Watched(String deploymentId) implements ClusterNotification {}

  /** It is for those who listen to that deployment. */
  record Happened(String watchedId, Activity activity) implements ClusterNotification {}
}
