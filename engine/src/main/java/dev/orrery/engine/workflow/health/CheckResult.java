package dev.orrery.engine.workflow.health;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.SegmentResult;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a check said.
 *
 * @param operation the check, as a step of its instance
 * @param ok whether it succeeded
 * @param result what it returned, or why it failed
 */
public record CheckResult(OperationRef operation, boolean ok, Value result) {
  /** The results of the checks that ran, in a phase whose schedule this was. */
  public static List<CheckResult> of(Schedule schedule, PhaseResult phase) {
    List<CheckResult> results = new ArrayList<>();
    for (int index = 0; index < schedule.segments().size(); index++) {
      Segment segment = schedule.segments().get(index);
      if (!segment.steps().isEmpty() && segment.steps().get(0) instanceof Step.RunOperation check) {
        of(check.on(segment.instanceId().orElseThrow()), phase.segments().get(index))
            .ifPresent(results::add);
      }
    }
    return results;
  }

  private static Optional<CheckResult> of(OperationRef check, SegmentResult result) {
    Optional<String> failure =
        result.failure().or(() -> Optional.ofNullable(result.ignoredFailures().get(0)));
    if (failure.isPresent()) {
      return Optional.of(new CheckResult(check, false, Value.of(failure.get())));
    }
    return result.stepsDone() == 0
        ? Optional.empty()
        : Optional.of(
            new CheckResult(check, true, result.returned().getOrDefault(0, Value.none())));
  }

  /** The step that notes these values, unless the instance has them all already. */
  static List<Step> noting(WorkflowContext context, String instanceId, Value.Dict values) {
    Value.Dict stored = context.systemPropertiesOf(instanceId);
    return stored.withAll(values).equals(stored)
        ? List.of()
        : List.of(new Step.SetSystemProperties(values, List.of()));
  }

  /** The reverse of {@link #toValue}. */
  static Optional<CheckResult> stored(OperationRef check, Value noted) {
    Value result = ValuePath.of("result").find(noted).orElse(Value.none());
    return ValuePath.of("ok").find(noted).map(ok -> new CheckResult(check, ok.truthy(), result));
  }

  /** As it stands in system properties. */
  Value.Dict toValue() {
    return Value.Dict.EMPTY
        .with("ok", Value.of(ok))
        .with("task", Value.of(operation.name()))
        .with("result", result);
  }
}
