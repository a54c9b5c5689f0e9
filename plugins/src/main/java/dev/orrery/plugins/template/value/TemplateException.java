package dev.orrery.plugins.template.value;

import static java.util.Objects.requireNonNullElse;

/** A mistake in a template, or something in it that is refused. */
public final class TemplateException extends RuntimeException {
  private final int line;

  /** The statement that is running adds its line. */
  public TemplateException(String reason) {
    this(0, reason);
  }

  public TemplateException(int line, String reason) {
    super(reason);
    this.line = line;
  }

  /** For what Jinja2 has, and Orrery does not. */
  public static TemplateException unsupported(String what) {
    return new TemplateException(what + " is not supported");
  }

  /** The failure with a line, which is its own if it has one. */
  public static TemplateException at(int line, RuntimeException failure) {
    return failure instanceof TemplateException known && known.line > 0
        ? known
        : new TemplateException(line, requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  public int line() {
    return line;
  }
}
