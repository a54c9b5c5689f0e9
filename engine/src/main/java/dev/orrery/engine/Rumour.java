package dev.orrery.engine;

import dev.orrery.api.Activity;
import dev.orrery.api.Digest;
import java.time.Instant;
import java.util.Optional;

/** What one engine tells the others. Each only saves them time: the storage has the truth. */
public sealed interface Rumour {
  /** A deployment has journaled this seal. */
  record Sealed(String deploymentId, Optional<Digest> seal) implements Rumour {}

  /** A deployment was purged then, and a node may still have its working folder. */
  record Purged(Instant time) implements Rumour {}

  /** A schedule is due then. */
  record Due(Instant time) implements Rumour {}

  /** Someone listens to the deployment, for some time from now. */
  record Watched(String deploymentId) implements Rumour {}

  /** It is for those who listen to that deployment. */
  record Happened(String watchedId, Activity activity) implements Rumour {}
}
