package dev.orrery.testkit;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.List;
import java.util.Optional;

/**
 * Assertions about a run, for any test framework. One that fails throws an {@link AssertionError}
 * with the seed and the history. Operations are named {@code WHO.OPERATION}, as in {@code
 * database.start}; see {@link Simulation}.
 */
public final class RunAssert {
  private final SimulatedRun run;

  private RunAssert(SimulatedRun run) {
    this.run = run;
  }

  /** Import this beside any other {@code assertThat}. */
  public static RunAssert assertThat(SimulatedRun run) {
    return new RunAssert(run);
  }

  public RunAssert succeeded() {
    return endedAs(ExecutionStatus.TERMINATED);
  }

  public RunAssert failed() {
    return endedAs(ExecutionStatus.FAILED);
  }

  private RunAssert endedAs(ExecutionStatus expected) {
    ExecutionStatus status = run.execution().status();
    return check(
        status == expected,
        "the execution to end as %s, but it ended as %s",
        expected.label(),
        status.label());
  }

  /** Each operation ran, and all its attempts had ended before the next one's first began. */
  public RunAssert ranInOrder(String... operations) {
    long ended = 0;
    for (int i = 0; i < operations.length; i++) {
      List<InvariantChecker.Span> spans = run.spansOf(new OperationSelector(operations[i]));
      check(!spans.isEmpty(), "%s to run, but it did not", operations[i]);
      if (i > 0) {
        check(
            spans.get(0).from() > ended,
            "%s to end before %s began",
            operations[i - 1],
            operations[i]);
      }
      ended = spans.stream().mapToLong(InvariantChecker.Span::to).max().orElseThrow();
    }
    return this;
  }

  public RunAssert didNotRun(String operation) {
    return madeAttempts(operation, 0);
  }

  /** Counts the {@linkplain SimulatedRun#attempts attempts} on all the instances named. */
  public RunAssert madeAttempts(String operation, int expected) {
    int made = run.spansOf(new OperationSelector(operation)).size();
    return check(
        made == expected, "%d attempts at %s, but there were %d", expected, operation, made);
  }

  /** Every instance of the node ended in this state. */
  public RunAssert leftInState(String nodeId, InstanceState expected) {
    for (NodeInstanceInfo each : instancesOf(nodeId)) {
      check(
          each.state() == expected,
          "%s to be %s, but it is %s",
          each.id(),
          expected.label(),
          each.state().label());
    }
    return this;
  }

  /** Every instance of the node has this value at this dotted path. */
  public RunAssert leftRuntimeProperty(String nodeId, String path, Value expected) {
    for (NodeInstanceInfo each : instancesOf(nodeId)) {
      checkValue(
          each.id() + "'s " + path, expected, ValuePath.parse(path).find(each.runtimeProperties()));
    }
    return this;
  }

  public RunAssert hasOutput(String name, Value expected) {
    return checkValue("the output " + name, expected, run.outputs().values().get(name));
  }

  /** There are no {@linkplain SimulatedRun#violations violations}. */
  public RunAssert keptEveryPromise() {
    List<String> violations = run.violations();
    return check(violations.isEmpty(), "no broken promise, but %s", String.join("; ", violations));
  }

  private List<NodeInstanceInfo> instancesOf(String nodeId) {
    List<NodeInstanceInfo> found =
        run.instances().stream().filter(each -> each.nodeId().equals(nodeId)).toList();
    check(!found.isEmpty(), "an instance of '%s', but there is none", nodeId);
    return found;
  }

  private RunAssert checkValue(String what, Value expected, Optional<Value> actual) {
    return check(
        actual.equals(Optional.of(expected)),
        "%s to be %s, but it is %s",
        what,
        ValueJson.write(expected),
        actual.map(ValueJson::write).orElse("absent"));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private RunAssert check(boolean holds, String expectation, Object... arguments) {
    if (!holds) {
      throw new AssertionError(
          "Expected %s.\nThe history of seed %d:\n%s"
              .formatted(expectation.formatted(arguments), run.seed(), run.history()));
    }
    return this;
  }
}
