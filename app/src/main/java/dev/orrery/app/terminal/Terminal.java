package dev.orrery.app.terminal;

import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;

/** Standard output and standard error. Whatever text it is given, it prints as text. */
public final class Terminal {
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean terminal;
  private int statusHeight;

  /**
   * @param terminal whether {@code err} is a terminal that can move its cursor
   */
  public Terminal(Writer out, Writer err, boolean terminal) {
    this.out = new PrintWriter(out);
    this.err = new PrintWriter(err);
    this.terminal = terminal;
  }

  public boolean isTerminal() {
    return terminal;
  }

  /** Prints lines of a result. */
  public void result(String text) {
    out.print(PrintableText.lines(text) + "\n");
  }

  /** Prints a result for programs, on one line. What is still marked as sensitive is masked. */
  public void json(Value value) {
    jsonPart(ValueJson.plain(Sensitives.mask(value)) + "\n");
  }

  /** Prints a piece of JSON, for a result that is too long to hold. */
  public void jsonPart(String json) {
    out.print(PrintableText.json(json));
  }

  /** Prints lines of progress or of a diagnostic. */
  public void note(String text) {
    show(List.of(text), List.of());
  }

  /** Prints lines that stay, and below them a status that the next call replaces. */
  public void show(List<String> lines, List<String> status) {
    out.flush();
    StringBuilder frame = new StringBuilder();
    if (statusHeight > 0) {
      frame.append("\r\033[").append(statusHeight).append("A\033[J");
    }
    lines.forEach(line -> frame.append(PrintableText.lines(line)).append('\n'));
    if (!status.isEmpty()) {
      // With wrapping off, each line takes one row in a window of any width.
      frame.append("\033[?7l");
      status.forEach(line -> frame.append(PrintableText.line(line)).append('\n'));
      frame.append("\033[?7h");
    }
    statusHeight = status.size();
    err.print(frame);
    err.flush();
  }

  /** Sends what is buffered, and tells whether every result so far could be written. */
  public boolean flush() {
    return !out.checkError();
  }
}
