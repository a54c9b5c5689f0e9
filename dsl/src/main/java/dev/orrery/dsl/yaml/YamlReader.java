package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.report.DiagnosticReport;
import java.util.List;
import java.util.Optional;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Reads one YAML document, and turns the parser's errors into diagnostics. */
public final class YamlReader {
  private static final int LONGEST_RUN = 1 << 20;

  private YamlReader() {}

  /** The document in YAML 1.1. */
  public static Optional<Yaml> read(SourceText source, DiagnosticReport report) {
    return read(source, YamlVersion.V1_1, report);
  }

  /** The document; an empty one is an empty mapping. */
  public static Optional<Yaml> read(
      SourceText source, YamlVersion version, DiagnosticReport report) {
    EscapedSlashes slashes = EscapedSlashes.in(source.text());
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(SourceText.LARGEST_FILE);
    try {
      ParserImpl parser = new ParserImpl(characters(source, slashes), options);
      Yaml root = new YamlComposer(parser, source, version, slashes, report).document();
      return Optional.of(root.isNull() ? Yaml.Mapping.of(List.of(), source.start()) : root);
    } catch (FatalYamlError e) {
      report.add(e.diagnostic);
    } catch (MarkedYAMLException e) {
      report.add(explain(e, source));
    } catch (ReaderException e) {
      report.add(
          FatalYamlError.invalid(
              source.firstOf(e.getCodePoint()),
              "YAML does not allow the character U+%04X".formatted(e.getCodePoint())));
    } catch (YAMLException | IllegalArgumentException e) {
      // The scanner lets the latter through for an escape that names no character.
      report.add(
          FatalYamlError.invalid(source.start(), "this is not valid YAML: " + e.getMessage()));
    }
    return Optional.empty();
  }

  /** SnakeYAML's time grows with the square of how far it looks ahead. */
  private static StreamReader characters(SourceText source, EscapedSlashes slashes) {
    return new StreamReader(slashes.hide(source.text())) {
      @Override
      public int peek(int ahead) {
        if (ahead > LONGEST_RUN) {
          throw FatalYamlError.tooLarge(
              source.at(getMark()),
              "this text runs on for more than " + LONGEST_RUN + " characters without a break");
        }
        return super.peek(ahead);
      }
    };
  }

  private static Diagnostic explain(MarkedYAMLException e, SourceText source) {
    Span span = e.getProblemMark() == null ? source.start() : source.at(e.getProblemMark());
    String line = span.sourceLine();
    if (line.substring(0, line.length() - line.stripLeading().length()).contains("\t")) {
      return FatalYamlError.invalid(span, "this line is indented with a tab")
          .withHint("YAML allows only spaces here");
    }
    Diagnostic invalid = FatalYamlError.invalid(span, "this is not valid YAML: " + e.getProblem());
    if (e.getContext() == null || e.getContextMark() == null) {
      return invalid.withHint("check the indentation, and quote any text that holds ': '");
    }
    return invalid.withHint(
        e.getContext() + " that begins on line " + source.at(e.getContextMark()).line());
  }
}
