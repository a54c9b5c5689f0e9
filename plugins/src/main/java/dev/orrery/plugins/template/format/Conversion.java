package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.Printer;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Texts;
import dev.orrery.plugins.text.PythonText;

/** The {@code s}, {@code r} and {@code a} of Python's formats. */
final class Conversion {
  private Conversion() {}

  static String apply(String letter, Object value) {
    return switch (letter) {
      case "s" -> Printer.str(value);
      case "r" -> Printer.repr(value);
      case "a" ->
          Texts.join(
              "",
              Printer.repr(value)
                  .codePoints()
                  .mapToObj(c -> c < 0x80 ? Character.toString(c) : PythonText.escape(c)));
      default -> throw new TemplateException("'!%s' is not a conversion".formatted(letter));
    };
  }
}
