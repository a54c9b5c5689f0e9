package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.TypedText;
import dev.orrery.dsl.yaml.ScalarSpellings;
import dev.orrery.dsl.yaml.SourceText;
import dev.orrery.dsl.yaml.YamlReader;
import dev.orrery.dsl.yaml.YamlVersion;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A value from YAML or JSON whose type is not known yet, so that {@code 1.10} may still be text.
 *
 * @param spelling of the value's shape, with the text of each number and boolean in its place
 * @param inYaml12 what the same text means to TOSCA, where that differs
 */
public record WrittenValue(Value value, Value spelling, Optional<WrittenValue> inYaml12) {
  public WrittenValue(Value value, Value spelling) {
    this(value, spelling, Optional.empty());
  }

  /** The value in a file. An empty one holds an empty dict. */
  public static Compilation<WrittenValue> read(Path file) {
    DiagnosticReport report = new DiagnosticReport();
    return report.finish(
        SourceText.read(file, report::add).flatMap(source -> parse(source, report)));
  }

  /** The value in a text; diagnostics call it {@code origin}. */
  public static Compilation<WrittenValue> parse(String text, String origin) {
    DiagnosticReport report = new DiagnosticReport();
    return report.finish(parse(new SourceText(origin, text), report));
  }

  private static Optional<WrittenValue> parse(SourceText source, DiagnosticReport report) {
    // YAML 1.1 is no superset of JSON: it refuses tabs, and takes 1e3 for text.
    try {
      return Optional.of(
          new WrittenValue(
              ValueJson.parseInput(source.text()), ScalarSpellings.inJson(source.text())));
    } catch (ValueJson.BeyondLimits e) {
      report.add(Diagnostic.error("too-large", source.start(), String.valueOf(e.getMessage())));
      return Optional.empty();
    } catch (IllegalArgumentException notJson) {
      Optional<WrittenValue> newer = inYaml(source, YamlVersion.V1_2, new DiagnosticReport());
      return inYaml(source, YamlVersion.V1_1, report)
          .map(
              older ->
                  new WrittenValue(
                      older.value, older.spelling, newer.filter(other -> !other.equals(older))));
    }
  }

  private static Optional<WrittenValue> inYaml(
      SourceText source, YamlVersion version, DiagnosticReport report) {
    return YamlReader.read(source, version, report)
        .map(yaml -> new WrittenValue(yaml.toValue(), ScalarSpellings.in(yaml)));
  }

  /** As YAML 1.2 reads it. */
  public WrittenValue forTosca() {
    return inYaml12.orElse(this);
  }

  /** The value, in which every part that the parameter declares as text stays as it was written. */
  public Value as(Parameter parameter) {
    return TypedText.readWritten(parameter, value, spelling);
  }
}
