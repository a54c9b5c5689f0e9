package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.ValuePrinter;
import dev.orrery.plugins.text.PythonText;

/** The {@code s}, {@code r} and {@code a} of Python's formats. */
final class FormatConversion {
  private FormatConversion() {}

  static String apply(String letter, Object value) {
    return switch (letter) {
      case "s" -> ValuePrinter.str(value);
      case "r" -> ValuePrinter.repr(value);
      case "a" ->
          PythonStrings.join(
              "",
              ValuePrinter.repr(value)
                  .codePoints()
                  .mapToObj(c -> c < 0x80 ? Character.toString(c) : PythonText.escape(c)));
      default -> throw new TemplateException("'!%s' is not a conversion".formatted(letter));
    };
  }
}
