package dev.orrery.app.cli.deployment;

import dev.orrery.api.update.ChangeKind;
import dev.orrery.api.update.PlanChange;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows how the values of a step differ, down to the entries that do. */
final class ValueLines {

  static final String INDENT = "    ";
  private static final int LONGEST_VALUE = 100;
  private static final int CONTEXT = 20;

  private ValueLines() {}

  static String signOf(ChangeKind kind) {
    return switch (kind) {
      case ADD -> "+";
      case REMOVE -> "-";
      case MODIFY -> "~";
    };
  }

  static List<String> of(PlanChange step) {
    String head = signOf(step.kind()) + " " + step.subject();
    Value either = step.after().or(step::before).orElseThrow();

    if (step.kind() == ChangeKind.MODIFY) {
      return lines(step.subject(), step.before(), step.after());
    }
    return switch (step.entity()) {
      case DESCRIPTION, INPUT, PROPERTY -> lines(step.subject(), step.before(), step.after());
      case OUTPUT, CAPABILITY ->
          List.of(head + ": " + shown(((Value.Dict) either).get("value").orElseThrow(), 0));
      case NODE ->
          List.of(head + " (" + ((Value.Dict) either).get("type").orElseThrow().display() + ")");
      case OPERATION, RELATIONSHIP, GROUP, WORKFLOW, PLUGIN -> List.of(head);
    };
  }

  private static List<String> lines(String name, Optional<Value> before, Optional<Value> after) {
    Optional<ChangeKind> kind = ChangeKind.between(before, after);
    if (kind.isEmpty()) {
      return List.of();
    }
    String head = signOf(kind.get()) + " " + name;
    if (before.orElse(Value.none()) instanceof Value.Dict old
        && after.orElse(Value.none()) instanceof Value.Dict next) {
      Stream<String> inner =
          next.withAll(old).entries().keySet().stream()
              .flatMap(key -> lines(key, old.get(key), next.get(key)).stream());
      return Stream.concat(Stream.of(head), inner.map(INDENT::concat)).toList();
    }
    int same =
        kind.get() == ChangeKind.MODIFY
            ? Arrays.mismatch(
                json(before.orElseThrow()).toCharArray(), json(after.orElseThrow()).toCharArray())
            : 0;
    return List.of(
        Stream.concat(before.stream(), after.stream())
            .map(value -> shown(value, same))
            .collect(Collectors.joining(" -> ", head + ": ", "")));
  }

  /** A long value is cut to the part around {@code focus}, where it first differs. */
  private static String shown(Value value, int focus) {
    String json = json(value);
    if (json.length() <= LONGEST_VALUE) {
      return json;
    }
    int from = Math.max(0, focus - CONTEXT);
    int to = Math.min(json.length(), from + LONGEST_VALUE);
    return (from > 0 ? "..." : "") + json.substring(from, to) + (to < json.length() ? "..." : "");
  }

  private static String json(Value value) {
    return ValueJson.plain(Sensitives.mask(value));
  }
}
