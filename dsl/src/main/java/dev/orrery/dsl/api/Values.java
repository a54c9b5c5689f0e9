package dev.orrery.dsl.api;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.yaml.Source;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlReader;
import java.nio.file.Path;
import java.util.Optional;

/** Reads values from YAML or JSON, as inputs files hold them. An empty text is an empty dict. */
public final class Values {
  private Values() {}

  /** The value in a file. */
  public static Compilation<Value> read(Path file) {
    Report report = new Report();
    return report.finish(Source.read(file, report::add).flatMap(source -> parse(source, report)));
  }

  /** The value in a text; diagnostics call it {@code origin}. */
  public static Compilation<Value> parse(String text, String origin) {
    Report report = new Report();
    return report.finish(parse(new Source(origin, text), report));
  }

  private static Optional<Value> parse(Source source, Report report) {
    // YAML 1.1 is no superset of JSON: it refuses tabs, and takes 1e3 for text.
    try {
      return Optional.of(ValueJson.parse(source.text()));
    } catch (IllegalArgumentException notJson) {
      return YamlReader.read(source, report).map(Yaml::toValue);
    }
  }
}
