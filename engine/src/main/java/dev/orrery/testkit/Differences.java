package dev.orrery.testkit;

import dev.orrery.api.NodeInstanceInfo;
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
final class Differences {
  private final List<String> found = new ArrayList<>();

  /** An instance that a workflow adds may get another id after a crash, but has the same index. */
  private final Map<String, String> expectedIds = new HashMap<>();

  private Differences(SimulatedRun expected, SimulatedRun actual) {
    Map<String, String> idsByName = new HashMap<>();
    expected.instances().forEach(each -> idsByName.put(nameOf(each), each.id()));
    for (NodeInstanceInfo each : actual.instances()) {
      expectedIds.put(each.id(), idsByName.getOrDefault(nameOf(each), each.id()));
    }
    expectedIds.entrySet().removeIf(ids -> ids.getKey().equals(ids.getValue()));
    compare(
        "the execution",
        Value.of(expected.execution().status().label()),
        Value.of(actual.execution().status().label()));
  }

  static List<String> inOutputs(SimulatedRun expected, SimulatedRun actual) {
    Differences differences = new Differences(expected, actual);
    differences.compareEach(
        "the output ",
        expected.outputs().values(),
        actual.outputs().values(),
        UnaryOperator.identity());
    return differences.found;
  }

  /** A crash may change which of two parallel operations appends first, so lists count as bags. */
  static List<String> inFinalState(SimulatedRun expected, SimulatedRun actual) {
    Differences differences = new Differences(expected, actual);
    Map<String, SimulatedRun.State> wanted = byName(expected);
    Map<String, SimulatedRun.State> got = byName(actual);
    Set<String> names = new TreeSet<>(wanted.keySet());
    names.addAll(got.keySet());
    for (String name : names) {
      SimulatedRun.State one = wanted.get(name);
      SimulatedRun.State other = got.get(name);
      if (one == null || other == null) {
        differences.found.add(name + (one == null ? " exists, and should not" : " is missing"));
      } else {
        differences.compare(name, Value.of(one.state().label()), Value.of(other.state().label()));
        differences.compareEach(
            name + "'s ",
            one.runtimeProperties(),
            other.runtimeProperties(),
            Differences::unordered);
      }
    }
    return differences.found;
  }

  private static String nameOf(NodeInstanceInfo instance) {
    return instance.nodeId() + "#" + instance.index();
  }

  private Value.Dict withExpectedIds(Value.Dict values) {
    if (expectedIds.isEmpty()) {
      return values;
    }
    String ids = expectedIds.keySet().stream().map(Pattern::quote).collect(Collectors.joining("|"));
    return (Value.Dict)
        ValueJson.parse(
            Pattern.compile(ids)
                .matcher(ValueJson.write(values))
                .replaceAll(
                    id ->
                        Matcher.quoteReplacement(
                            expectedIds.getOrDefault(id.group(), id.group()))));
  }

  private static Map<String, SimulatedRun.State> byName(SimulatedRun run) {
    Map<String, SimulatedRun.State> states = new HashMap<>();
    for (NodeInstanceInfo each : run.instances()) {
      states.put(nameOf(each), new SimulatedRun.State(each.state(), each.runtimeProperties()));
    }
    return states;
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
    return value.map(ValueJson::write).orElse("absent");
  }

  private static Value unordered(Value value) {
    if (value instanceof Value.Items items) {
      return new Value.Items(
          items.values().stream()
              .map(Differences::unordered)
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
