package dev.orrery.plugins.template.value;

/** Text that is already escaped for HTML, as the filters {@code e} and {@code tojson} give it. */
public record Markup(String text) {
  public static Markup escape(Object value) {
    return value instanceof Markup markup
        ? markup
        : new Markup(
            ValuePrinter.str(value)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("'", "&#39;")
                .replace("\"", "&#34;"));
  }

  /** The text, which is markup if the value that it was made from is. */
  public static Object like(Object source, String text) {
    return source instanceof Markup ? new Markup(text) : text;
  }
}
