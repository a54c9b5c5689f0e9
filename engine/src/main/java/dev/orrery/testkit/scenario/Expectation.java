package dev.orrery.testkit.scenario;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Outputs;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.instance.state.DurationText;
import dev.orrery.testkit.RunAssert;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One thing that an {@code expect} says. Its field's place is the name of the check. */
sealed interface Expectation {
  ScenarioField field();

  /** The simulation, which now fails if this does not hold. */
  Simulation addTo(Simulation simulation);

  /** Refuses what no run of this deployment could ever show. */
  default void checkNamesIn(SimulatedRun run) {}

  /** Whether random faults and extra crashes may rightly change what this is about. */
  default boolean isOnlyForPlainRun() {
    return false;
  }

  /** One that is checked when a run has ended. */
  sealed interface AtEnd extends Expectation {
    Optional<String> problemIn(SimulatedRun run);

    @Override
    default Simulation addTo(Simulation simulation) {
      return simulation.atEnd(
          field().place(),
          run -> {
            if (isOnlyForPlainRun() && !run.isPlain()) {
              return true;
            }
            checkNamesIn(run);
            return passes(problemIn(run));
          });
    }
  }

  record Status(ScenarioField field, boolean fails) implements AtEnd {
    @Override
    public Optional<String> problemIn(SimulatedRun run) {
      ExecutionStatus status = run.execution().status();
      if (status == (fails ? ExecutionStatus.FAILED : ExecutionStatus.TERMINATED)) {
        return Optional.empty();
      }
      return Optional.of(
          "expected it to %s, but it %s"
              .formatted(
                  fails ? "fail" : "succeed",
                  switch (status) {
                    case TERMINATED -> "succeeded";
                    case FAILED -> "failed: " + run.execution().error().orElse("");
                    default -> "is " + status.label();
                  }));
    }
  }

  /** With faults, another instance may be the first to fail, or an injected failure the last. */
  record ErrorText(ScenarioField field, String text) implements AtEnd {
    @Override
    public boolean isOnlyForPlainRun() {
      return true;
    }

    @Override
    public Optional<String> problemIn(SimulatedRun run) {
      String error = run.execution().error().orElse("");
      return unless(
          error.contains(text),
          "expected the error to contain '%s', but it is: %s".formatted(text, error));
    }
  }

  record Output(ScenarioField field, String name) implements AtEnd {
    @Override
    public void checkNamesIn(SimulatedRun run) {
      Value.Dict outputs = run.outputs().values();
      Value actual =
          outputs.get(name).orElseThrow(() -> unknown(field, "output", outputs.entries().keySet()));
      if (ValueJson.write(actual).contains('"' + Sensitives.MASK + '"')) {
        throw field.wrong("cannot be checked: the output is sensitive, so a simulation masks it");
      }
    }

    @Override
    public Optional<String> problemIn(SimulatedRun run) {
      Outputs outputs = run.outputs();
      String expected = "expected " + ValueJson.write(field.value());
      if (outputs.errors().containsKey(name)) {
        return Optional.of(expected + ", but it has no value: " + outputs.errors().get(name));
      }
      Value actual = outputs.values().get(name).orElseThrow();
      return unless(
          actual.equals(field.value()), expected + ", but it is " + ValueJson.write(actual));
    }
  }

  record Order(ScenarioField field) implements AtEnd {
    @Override
    public void checkNamesIn(SimulatedRun run) {
      field.items().forEach(item -> item.check(() -> attemptsAt(item.text(), run)));
    }

    @Override
    public Optional<String> problemIn(SimulatedRun run) {
      try {
        RunAssert.assertThat(run)
            .ranInOrder(field.items().stream().map(ScenarioField::text).toArray(String[]::new));
        return Optional.empty();
      } catch (AssertionError e) {
        // The history follows the first line.
        return String.valueOf(e.getMessage())
            .lines()
            .findFirst()
            .map(line -> line.replaceFirst("^Expected (.*)\\.$", "expected $1"));
      }
    }
  }

  record Attempts(ScenarioField field, String operation, ExpectedRange<Integer> range)
      implements AtEnd {
    @Override
    public boolean isOnlyForPlainRun() {
      return true;
    }

    @Override
    public void checkNamesIn(SimulatedRun run) {
      field.check(() -> attemptsAt(operation, run));
    }

    @Override
    public Optional<String> problemIn(SimulatedRun run) {
      int made = attemptsAt(operation, run);
      return unless(
          range.holds(made),
          "expected %s, but it made %d".formatted(range.describe(String::valueOf), made));
    }
  }

  record Takes(ScenarioField field, ExpectedRange<Duration> range) implements AtEnd {
    @Override
    public boolean isOnlyForPlainRun() {
      return true;
    }

    @Override
    public Optional<String> problemIn(SimulatedRun run) {
      Function<Duration, String> shown = time -> DurationText.of(time) + "s";
      return unless(
          range.holds(run.duration()),
          "expected %s, but it took %s"
              .formatted(range.describe(shown), shown.apply(run.duration())));
    }
  }

  record NoUnorderedRead(ScenarioField field) implements AtEnd {
    @Override
    public Optional<String> problemIn(SimulatedRun run) {
      List<String> reads = run.unorderedReads().stream().map(Object::toString).toList();
      return unless(reads.isEmpty(), String.join("; ", reads));
    }
  }

  record LeastStarted(ScenarioField field, String node, int least) implements Expectation {
    @Override
    public void checkNamesIn(SimulatedRun run) {
      Set<String> nodes = new TreeSet<>(run.audit().nodesByInstance().values());
      if (!nodes.contains(node)) {
        throw unknown(field, "node with an instance", nodes);
      }
    }

    /** Refuses a workflow that begins with too few, such as the first install. */
    void checkStart(List<NodeInstanceInfo> before) {
      long started =
          before.stream()
              .filter(each -> each.nodeId().equals(node) && each.state() == InstanceState.STARTED)
              .count();
      if (started < least) {
        throw field.wrong("can never hold: the workflow begins with %d started".formatted(started));
      }
    }

    @Override
    public Simulation addTo(Simulation simulation) {
      return simulation.invariant(
          field.place(),
          moment -> {
            int started = moment.inService(node);
            return started >= least
                || passes(Optional.of(describe(started, moment.instancesOf(node))));
          });
    }

    private String describe(int started, List<NodeInstanceInfo> instances) {
      List<NodeInstanceInfo> others =
          instances.stream().filter(each -> each.state() != InstanceState.STARTED).toList();
      int stopped = instances.size() - others.size() - started;
      return "expected at least %d of '%s' to stay started, but found %d%s%s"
          .formatted(
              least,
              node,
              started,
              others.stream()
                  .limit(10)
                  .map(each -> "; %s#%d is %s".formatted(node, each.index(), each.state().label()))
                  .collect(Collectors.joining()),
              stopped == 0 ? "" : "; 'stop' has run on " + stopped);
    }
  }

  private static boolean passes(Optional<String> problem) {
    if (problem.isPresent()) {
      throw new AssertionError(problem.get());
    }
    return true;
  }

  private static Optional<String> unless(boolean holds, String problem) {
    return holds ? Optional.empty() : Optional.of(problem);
  }

  private static int attemptsAt(String operation, SimulatedRun run) {
    int dot = operation.indexOf('.');
    return run.attempts(operation.substring(0, dot), operation.substring(dot + 1)).size();
  }

  private static Refusal unknown(ScenarioField field, String kind, Set<String> known) {
    return field.wrong(
        "names no %s (there are: %s)"
            .formatted(kind, known.isEmpty() ? "none" : String.join(", ", known)));
  }
}
