package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;

/** The stored form of plans and topologies. */
@SuppressWarnings("DoNotCallSuggester")
public final class StoredPlans {
  private StoredPlans() {}

  /** The plan's stored form. */
  public static byte[] write(Plan plan) {
    throw new UnsupportedOperationException("plans have no stored form yet");
  }

  /** The topology's stored form. */
  public static byte[] write(Topology topology) {
    throw new UnsupportedOperationException("plans have no stored form yet");
  }

  /** Reads a stored plan. */
  public static Plan readPlan(byte[] stored) {
    throw new UnsupportedOperationException("plans have no stored form yet");
  }

  /** Reads a stored topology. */
  public static Topology readTopology(byte[] stored) {
    throw new UnsupportedOperationException("plans have no stored form yet");
  }
}
