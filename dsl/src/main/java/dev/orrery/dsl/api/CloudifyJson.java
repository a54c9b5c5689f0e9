package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;

/** Plans in the shape that Cloudify gives them. */
@SuppressWarnings("DoNotCallSuggester")
public final class CloudifyJson {
  private CloudifyJson() {}

  /** A parsed plan. */
  public static Value.Dict of(Plan plan) {
    throw new UnsupportedOperationException("plans have no JSON view yet");
  }

  /** An instantiated plan. */
  public static Value.Dict of(Topology topology) {
    throw new UnsupportedOperationException("plans have no JSON view yet");
  }
}
