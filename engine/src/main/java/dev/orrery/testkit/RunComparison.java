package dev.orrery.testkit;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says how one run's end differs from another's. */
final class RunComparison {
  private final List<String> found = new ArrayList<>();

  /** An instance that a workflow adds may get another id after a crash, but has the same index. */
  private final Map<String, String> expectedIds = new HashMap<>();

  private RunComparison(SimulatedRun expected, SimulatedRun actual) {
    Map<String, String> idsByName = new HashMap<>();
    byName(expected).forEach((name, each) -> idsByName.put(name, each.id()));
    byName(actual)
        .forEach((name, it) -> expectedIds.put(it.id(), idsByName.getOrDefault(name, it.id())));
    expectedIds.entrySet().removeIf(ids -> ids.getKey().equals(ids.getValue()));
    ExecutionInfo wanted = expected.execution();
    ExecutionInfo got = actual.execution();
    if (wanted.status() != got.status()) {
      found.add(
          "the execution is %s, not %s%s"
              .formatted(
                  got.status().label(),
                  wanted.status().label(),
                  got.error().map(why -> ": " + why).orElse("")));
    }
  }

  static List<String> inStatus(SimulatedRun expected, SimulatedRun actual) {
    return new RunComparison(expected, actual).found;
  }

  static List<String> inOutputs(SimulatedRun expected, SimulatedRun actual) {
    RunComparison differences = new RunComparison(expected, actual);
    differences.compareEach(
        "the output ",
        expected.outputs().values(),
        actual.outputs().values(),
        UnaryOperator.identity());
    return differences.found;
  }

  /** A crash may change which of two parallel operations appends first, so lists count as bags. */
  static List<String> inFinalState(SimulatedRun expected, SimulatedRun actual) {
    RunComparison differences = new RunComparison(expected, actual);
    Map<String, NodeInstanceInfo> wanted = byName(expected);
    Map<String, NodeInstanceInfo> got = byName(actual);
    Set<String> names = new TreeSet<>(wanted.keySet());
    names.addAll(got.keySet());
    for (String name : names) {
      NodeInstanceInfo one = wanted.get(name);
      NodeInstanceInfo other = got.get(name);
      if (one == null || other == null) {
        differences.found.add(name + (one == null ? " exists, and should not" : " is missing"));
      } else {
        differences.compare(name, Value.of(one.state().label()), Value.of(other.state().label()));
        differences.compareEach(
            name + "'s ",
            one.runtimeProperties(),
            other.runtimeProperties(),
            RunComparison::unordered);
      }
    }
    for (DeploymentInfo each : expected.deployments()) {
      differences.compare(
          "what " + each.id() + " ran",
          workflowsOf(expected, each.id()),
          workflowsOf(actual, each.id()));
    }
    return differences.found;
  }

  private Value.Dict withExpectedIds(Value.Dict values) {
    if (expectedIds.isEmpty()) {
      return values;
    }
    String ids = expectedIds.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    Matcher matcher = Pattern.compile(ids).matcher(ValueJson.write(values));
    UnaryOperator<String> expected = id -> expectedIds.getOrDefault(id, id);
    String json = matcher.replaceAll(id -> Matcher.quoteReplacement(expected.apply(id.group())));
    return (Value.Dict) ValueJson.parse(json);
  }

  /** The instances of all deployments. Another's have its id before their names. */
  private static Map<String, NodeInstanceInfo> byName(SimulatedRun run) {
    Map<String, NodeInstanceInfo> instances = new TreeMap<>();
    for (DeploymentInfo deployment : run.deployments()) {
      String prefix =
          deployment.id().equals(run.execution().deploymentId()) ? "" : deployment.id() + "/";
      run.instancesOf(deployment.id())
          .forEach(each -> instances.put(prefix + each.nodeId() + "#" + each.index(), each));
    }
    return instances;
  }

  private static Value workflowsOf(SimulatedRun run, String deploymentId) {
    return new Value.Items(
        run.executionsOf(deploymentId).stream().map(each -> Value.of(each.workflowId())).toList());
  }

  private void compareEach(
      String prefix, Value.Dict expected, Value.Dict got, UnaryOperator<Value> normal) {
    Value.Dict actual = withExpectedIds(got);
    for (String key : expected.withAll(actual).entries().keySet()) {
      if (!expected.get(key).map(normal).equals(actual.get(key).map(normal))) {
        found.add(
            "%s%s is %s, not %s"
                .formatted(prefix, key, show(actual.get(key)), show(expected.get(key))));
      }
    }
  }

  private void compare(String what, Value expected, Value actual) {
    if (!expected.equals(actual)) {
      found.add("%s is %s, not %s".formatted(what, actual.display(), expected.display()));
    }
  }

  private static String show(Optional<Value> value) {
    return value.map(Sensitives::mask).map(ValueJson::write).orElse("absent");
  }

  private static Value unordered(Value value) {
    if (value instanceof Value.Items items) {
      return new Value.Items(
          items.values().stream()
              .map(RunComparison::unordered)
              .sorted(Comparator.comparing(ValueJson::write))
              .toList());
    }
    if (value instanceof Value.Dict dict) {
      Map<String, Value> sorted = new TreeMap<>(dict.entries());
      sorted.replaceAll((key, entry) -> unordered(entry));
      return new Value.Dict(sorted);
    }
    return value;
  }
}
