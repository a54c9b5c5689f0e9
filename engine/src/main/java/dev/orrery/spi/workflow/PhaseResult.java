package dev.orrery.spi.workflow;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What came of a phase. If the execution was resumed in it, this tells of all its runs as one.
 *
 * @param failures the operations that stopped their segments, in the schedule's order
 * @param ignoredFailures the operations that failed, after which their segments went on
 * @param returned what each operation returned, unless that was null. It also finds an operation by
 *     the short name that its step had
 * @param unfinished the instances with a step that did not run to its end
 * @param segments the same in more detail, in the schedule's order
 */
public record PhaseResult(
    String name,
    Value memo,
    List<OperationFailure> failures,
    List<OperationFailure> ignoredFailures,
    Map<OperationRef, Value> returned,
    Set<String> unfinished,
    List<SegmentResult> segments) {
  public PhaseResult withMemo(Value other) {
    return new PhaseResult(name, other, failures, ignoredFailures, returned, unfinished, segments);
  }

  public boolean succeeded() {
    return failures.isEmpty();
  }
}
