package dev.orrery.testkit;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A value in a scenario file, with the way to it for messages. */
record ScenarioField(Path file, String place, Value value) {
  private static final Duration LONGEST = Duration.ofDays(3650);

  Refusal wrong(String problem) {
    return Refusal.invalid(
        "%s: %s %s".formatted(file, place.isEmpty() ? "the file" : place, problem));
  }

  Map<String, Value> entries() {
    if (value instanceof Value.Dict dict) {
      return dict.entries();
    }
    throw wrong("must be a map, and is of type " + value.kind());
  }

  void allow(List<String> keys) {
    for (String key : entries().keySet()) {
      if (!keys.contains(key)) {
        throw wrong("cannot have '%s' (it may have %s)".formatted(key, String.join(", ", keys)));
      }
    }
  }

  /** A key with nothing after it counts as absent. */
  Optional<ScenarioField> get(String key) {
    return Optional.ofNullable(entries().get(key))
        .filter(found -> !(found instanceof Value.Null))
        .map(found -> new ScenarioField(file, place.isEmpty() ? key : place + "." + key, found));
  }

  ScenarioField require(String key) {
    return get(key).orElseThrow(() -> wrong("needs '" + key + "'"));
  }

  List<ScenarioField> items(String key) {
    return get(key).map(ScenarioField::items).orElse(List.of());
  }

  private List<ScenarioField> items() {
    if (value instanceof Value.Items list) {
      return IntStream.range(0, list.values().size())
          .mapToObj(
              index -> new ScenarioField(file, place + "[" + index + "]", list.values().get(index)))
          .toList();
    }
    throw wrong("must be a list, and is of type " + value.kind());
  }

  String text() {
    if (value instanceof Value.Dict || value instanceof Value.Items) {
      throw wrong("must be text, and is of type " + value.kind());
    }
    return value.display();
  }

  int count() {
    if (text().matches("[1-9]\\d{0,8}")) {
      return Integer.parseInt(text());
    }
    throw wrong("must be a whole number from 1");
  }

  /** Seconds, or a number with a unit. */
  Duration duration() {
    String written = text().matches("[\\d.]+") ? text() + "s" : text();
    Refusal refusal = wrong("must be a time up to ten years, such as 30, 1.5s, 10m or 2h");
    try {
      return Optional.of(ConfigFactory.parseMap(Map.of("time", written)).getDuration("time"))
          .filter(time -> !time.isNegative() && time.compareTo(LONGEST) <= 0)
          .orElseThrow(() -> refusal);
    } catch (ConfigException e) {
      throw refusal;
    }
  }
}
