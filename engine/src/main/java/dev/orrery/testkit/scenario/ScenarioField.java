package dev.orrery.testkit.scenario;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.WrittenValue;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A value in a scenario file, with the way to it for messages. */
record ScenarioField(Path file, String place, WrittenValue written) {
  private static final Duration LONGEST = Duration.ofDays(3650);

  static ScenarioField read(Path file) {
    return new ScenarioField(file, "", InvalidInput.requireValid(WrittenValue.read(file)));
  }

  /** The second of two equal keys hides the first, and with it perhaps an expectation. */
  void refuseRepeatedKeys() {
    for (Diagnostic warning : WrittenValue.read(file).diagnostics().warnings()) {
      if (warning.name().equals("repeated-key")) {
        throw Refusal.invalid("%s:%d: %s".formatted(file, warning.line(), warning.message()));
      }
    }
  }

  Value value() {
    return written.value();
  }

  Refusal wrong(String problem) {
    return Refusal.invalid(
        "%s: %s %s".formatted(file, place.isEmpty() ? "the file" : place, problem));
  }

  /** Does something that this field asks for. A refusal then names this place. */
  void check(Runnable work) {
    try {
      work.run();
    } catch (Refusal e) {
      throw located(e);
    }
  }

  Refusal located(RuntimeException cause) {
    String why =
        cause instanceof InvalidInput invalid
            ? new Diagnostics(invalid.diagnostics().errors()).render().stripTrailing()
            : cause.getMessage();
    return new Refusal(
        Refusal.Reason.INVALID, file + ": " + (place.isEmpty() ? "" : place + ": ") + why, cause);
  }

  Map<String, Value> entries() {
    if (value() instanceof Value.Dict dict) {
      return dict.entries();
    }
    throw wrong("must be a map, and is of type " + value().kind());
  }

  /** Every entry, those with nothing after the key too. */
  Map<String, ScenarioField> fields() {
    Map<String, ScenarioField> fields = new LinkedHashMap<>();
    entries().keySet().forEach(key -> fields.put(key, field(key)));
    return fields;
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
        .map(found -> field(key));
  }

  ScenarioField require(String key) {
    return get(key).orElseThrow(() -> wrong("needs '" + key + "'"));
  }

  Map<String, ScenarioField> fields(String key) {
    return get(key).map(ScenarioField::fields).orElse(Map.of());
  }

  List<ScenarioField> items(String key) {
    return get(key).map(ScenarioField::items).orElse(List.of());
  }

  List<ScenarioField> items() {
    if (value() instanceof Value.Items list) {
      return IntStream.range(0, list.values().size()).mapToObj(this::item).toList();
    }
    throw wrong("must be a list, and is of type " + value().kind());
  }

  private ScenarioField field(String key) {
    return new ScenarioField(
        file, place.isEmpty() ? key : place + "." + key, part(written, ValuePath.of(key)));
  }

  private ScenarioField item(int index) {
    ValuePath path = new ValuePath(List.of(Value.of(index)));
    return new ScenarioField(file, place + "[" + index + "]", part(written, path));
  }

  private static WrittenValue part(WrittenValue whole, ValuePath path) {
    Value value = path.find(whole.value()).orElseThrow();
    return new WrittenValue(
        value,
        path.find(whole.spelling()).orElse(value),
        whole
            .inYaml12()
            .filter(other -> path.find(other.value()).isPresent())
            .map(other -> part(other, path)));
  }

  String text() {
    if (value() instanceof Value.Dict || value() instanceof Value.Items) {
      throw wrong("must be text, and is of type " + value().kind());
    }
    return value().display();
  }

  boolean flag() {
    if (value() instanceof Value.Bool flag) {
      return flag.value();
    }
    throw wrong("must be true or false");
  }

  int count() {
    return countFrom(1);
  }

  int countFrom(int least) {
    if (text().matches("0|[1-9]\\d{0,8}|-1") && Integer.parseInt(text()) >= least) {
      return Integer.parseInt(text());
    }
    throw wrong("must be a whole number from " + least);
  }

  long number() {
    if (value() instanceof Value.Int whole && whole.value().bitLength() < Long.SIZE) {
      return whole.value().longValue();
    }
    throw wrong("must be a whole number");
  }

  /** Seconds, or a number with a unit. */
  Duration duration() {
    String time = text().matches("[\\d.]+") ? text() + "s" : text();
    Refusal refusal = wrong("must be a time up to ten years, such as 30, 1.5s, 10m or 2h");
    try {
      return Optional.of(ConfigFactory.parseMap(Map.of("time", time)).getDuration("time"))
          .filter(read -> !read.isNegative() && read.compareTo(LONGEST) <= 0)
          .orElseThrow(() -> refusal);
    } catch (ConfigException e) {
      throw refusal;
    }
  }

  /** A file that exists, by its path from the scenario's folder. */
  Path existingFile() {
    try {
      Path named = file.resolveSibling(text());
      if (!Files.isRegularFile(named)) {
        throw wrong("names '%s', which is no file".formatted(named));
      }
      // Through a link, '..' leads elsewhere than it seems to.
      return named.normalize().toFile().getCanonicalFile().equals(named.toFile().getCanonicalFile())
          ? named.normalize()
          : named;
    } catch (InvalidPathException | IOException e) {
      throw wrong("is no file's name");
    }
  }

  /** A map of inputs or parameters, or the name of a file that holds one. */
  Arguments arguments() {
    ScenarioField map = value() instanceof Value.Text ? read(existingFile()) : this;
    var unused = map.entries();
    return Arguments.none().withWritten(map.written);
  }
}
