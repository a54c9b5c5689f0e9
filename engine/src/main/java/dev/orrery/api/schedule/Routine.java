package dev.orrery.api.schedule;

import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import java.time.Duration;

/**
 * What a schedule starts, and when.
 *
 * @param customParameters as in {@link ExecutionRequest#withCustomParameters}
 * @param force as in {@link ExecutionRequest#withForce}
 * @param slip how late an occurrence may start, beyond the minute that any may
 * @param stopOnFail whether it is disabled once one of its executions has failed
 */
public record Routine(
    String workflowId,
    Value.Dict parameters,
    boolean customParameters,
    boolean force,
    Timing timing,
    Duration slip,
    boolean stopOnFail,
    boolean enabled) {

  public Routine {
    if (slip.isNegative()) {
      throw Refusal.invalid("a schedule's slip must not be negative");
    }
  }

  /** An enabled one, with no parameters and no slip. */
  public static Routine of(String workflowId, Timing timing) {
    return new Routine(
        workflowId, Value.Dict.EMPTY, false, false, timing, Duration.ZERO, false, true);
  }

  public Routine withParameters(Value.Dict given) {
    return new Routine(
        workflowId, given, customParameters, force, timing, slip, stopOnFail, enabled);
  }

  public Routine withSlip(Duration allowed) {
    return new Routine(
        workflowId, parameters, customParameters, force, timing, allowed, stopOnFail, enabled);
  }

  public Routine withStopOnFail(boolean wanted) {
    return new Routine(
        workflowId, parameters, customParameters, force, timing, slip, wanted, enabled);
  }

  public Routine withEnabled(boolean wanted) {
    return new Routine(
        workflowId, parameters, customParameters, force, timing, slip, stopOnFail, wanted);
  }
}
