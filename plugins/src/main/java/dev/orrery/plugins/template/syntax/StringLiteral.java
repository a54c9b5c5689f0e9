package dev.orrery.plugins.template.syntax;

import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.text.PythonText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The backslash escapes of a string in a template. One that is unknown keeps its backslash. */
final class StringLiteral {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\([0-7]{1,3}|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U\\p{XDigit}{8}|N\\{[^}]+}|.)",
          Pattern.DOTALL);

  private StringLiteral() {}

  static String unescape(String written, int line) {
    try {
      return ESCAPE
          .matcher(written)
          .replaceAll(escape -> Matcher.quoteReplacement(meaning(escape.group(1))));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new TemplateException(line, "the string has a wrong \\x, \\u, \\U or \\N escape");
    }
  }

  private static String meaning(String escape) {
    int first = escape.codePointAt(0);
    int named = "abfnrtv\\'\"".indexOf(first);
    if (named >= 0) {
      return String.valueOf("\007\b\f\n\r\t\013\\'\"".charAt(named));
    } else if (first >= '0' && first <= '7') {
      return Character.toString(Integer.parseInt(escape, 8));
    }
    return switch (first) {
      case '\n' -> "";
      case 'x', 'u', 'U' -> Character.toString(Integer.parseInt(escape.substring(1), 16));
      case 'N' ->
          Character.toString(Character.codePointOf(escape.substring(2, escape.length() - 1)));
      default -> first < 0x80 ? "\\" + escape : PythonText.escape(first);
    };
  }
}
