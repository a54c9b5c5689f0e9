package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.schema.TypedText;
import dev.orrery.dsl.yaml.Source;
import dev.orrery.dsl.yaml.Spellings;
import dev.orrery.dsl.yaml.YamlReader;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A value from YAML or JSON whose type is not known yet, so that {@code 1.10} may still be text.
 *
 * @param spelling of the value's shape, with the text of each number and boolean in its place
 */
public record WrittenValue(Value value, Value spelling) {
  /** The value in a file. An empty one holds an empty dict. */
  public static Compilation<WrittenValue> read(Path file) {
    Report report = new Report();
    return report.finish(Source.read(file, report::add).flatMap(source -> parse(source, report)));
  }

  /** The value in a text; diagnostics call it {@code origin}. */
  public static Compilation<WrittenValue> parse(String text, String origin) {
    Report report = new Report();
    return report.finish(parse(new Source(origin, text), report));
  }

  private static Optional<WrittenValue> parse(Source source, Report report) {
    // YAML 1.1 is no superset of JSON: it refuses tabs, and takes 1e3 for text.
    try {
      return Optional.of(
          new WrittenValue(ValueJson.parse(source.text()), Spellings.inJson(source.text())));
    } catch (IllegalArgumentException notJson) {
      return YamlReader.read(source, report)
          .map(yaml -> new WrittenValue(yaml.toValue(), Spellings.in(yaml)));
    }
  }

  /** The value, in which every part that the parameter declares as text stays as it was written. */
  public Value as(Parameter parameter) {
    return TypedText.readWritten(parameter, value, spelling);
  }
}
