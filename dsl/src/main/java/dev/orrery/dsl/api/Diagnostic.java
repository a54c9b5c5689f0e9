package dev.orrery.dsl.api;

import dev.orrery.dsl.report.SpellingSuggestions;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/**
 * One mistake, or one thing that looks like a mistake.
 *
 * @param name stable, such as {@code unknown-node}
 * @param code Cloudify's number for the same mistake, where it has one
 * @param span absent when the plan came from storage, or the mistake is in no file
 */
public record Diagnostic(
    String name,
    Severity severity,
    Optional<Integer> code,
    String message,
    Optional<Span> span,
    Optional<String> hint) {
  private static final int WIDEST_EXCERPT = 160;

  /** Whether a diagnostic stops the compilation. */
  public enum Severity {
    ERROR,
    WARNING
  }

  /** An error in no particular place. */
  public static Diagnostic error(String name, String message) {
    return new Diagnostic(
        name, Severity.ERROR, Optional.empty(), message, Optional.empty(), Optional.empty());
  }

  /** An error at this place. */
  public static Diagnostic error(String name, Span span, String message) {
    return error(name, message).at(Optional.of(span));
  }

  /** A warning in no particular place. */
  public static Diagnostic warning(String name, String message) {
    return new Diagnostic(
        name, Severity.WARNING, Optional.empty(), message, Optional.empty(), Optional.empty());
  }

  /** A warning at this place. */
  public static Diagnostic warning(String name, Span span, String message) {
    return warning(name, message).at(Optional.of(span));
  }

  /** The same, at another place. */
  public Diagnostic at(Optional<Span> place) {
    return new Diagnostic(name, severity, code, message, place, hint);
  }

  /** The same, with Cloudify's number. */
  public Diagnostic withCode(int number) {
    return new Diagnostic(name, severity, Optional.of(number), message, span, hint);
  }

  /** The same, with advice. */
  public Diagnostic withHint(String advice) {
    return new Diagnostic(name, severity, code, message, span, Optional.of(advice));
  }

  /**
   * The same, with "did you mean" in place of the hint if a known name is close to the typed one.
   */
  public Diagnostic suggestClosest(String typed, Collection<String> known) {
    return SpellingSuggestions.closest(typed, known)
        .map(close -> withHint("did you mean '" + close + "'?"))
        .orElse(this);
  }

  /** The file, or the empty string when there is no position. */
  public String file() {
    return span.map(Span::file).orElse("");
  }

  /** The line, from 1, or 0 when there is no position. */
  public int line() {
    return span.map(Span::line).orElse(0);
  }

  /** The column, from 1, or 0 when there is no position. */
  public int column() {
    return span.map(Span::column).orElse(0);
  }

  /** The position, the message, the source line and the hint, ending in a line break. */
  public String render() {
    String heading = severity.name().toLowerCase(Locale.ROOT) + "[" + name + "]: " + message + "\n";
    return span.map(place -> place + ": " + heading + excerpt(place))
        .orElseGet(() -> heading + hint.map(advice -> "  " + advice + "\n").orElse(""));
  }

  private String excerpt(Span place) {
    int[] line = place.sourceLine().replace('\t', ' ').codePoints().toArray();
    int start = Math.min(place.column() - 1, line.length);
    int from = start < WIDEST_EXCERPT ? 0 : start - WIDEST_EXCERPT / 2;
    int to = Math.min(line.length, from + WIDEST_EXCERPT);
    String number = "  " + place.line();
    return (number + " | " + new String(line, from, to - from)).stripTrailing()
        + "\n"
        + " ".repeat(number.length())
        + " | "
        + " ".repeat(start - from)
        + "^".repeat(Math.max(1, Math.min(place.length(), to - start)))
        + hint.map(advice -> " " + advice).orElse("")
        + "\n";
  }
}
