package dev.orrery.engine.runtime;

import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.state.Instance;

/** Sees the actors' own states, so that a simulation can compare them with a replay. */
public interface StateObserver {
  /** An instance has recovered, or has had a write acknowledged. */
  default void instance(String stream, Instance live) {}

  /** A deployment has had the event acknowledged that led to this state. */
  default void deployment(Deployment live) {}
}
