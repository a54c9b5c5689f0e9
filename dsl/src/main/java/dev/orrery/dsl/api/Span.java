package dev.orrery.dsl.api;

/**
 * A stretch of one line of a file.
 *
 * @param line counts from 1
 * @param column counts from 1, in code points
 * @param sourceLine the whole line, so that it can be shown when the file is gone
 */
public record Span(String file, int line, int column, int length, String sourceLine) {
  /** The form {@code file:line:column}. */
  @Override
  public String toString() {
    return file + ":" + line + ":" + column;
  }
}
