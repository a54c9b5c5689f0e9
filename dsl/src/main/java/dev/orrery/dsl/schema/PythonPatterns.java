package dev.orrery.dsl.schema;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Regular expressions as Python writes them, where that differs from Java. */
final class PythonPatterns {
  private static final Pattern DIFFERENCES =
      Pattern.compile(
          "\\\\.|\\[\\^?+]?+(?:\\\\.|[^]\\\\])*+]|\\(\\?P<\\w+>|\\(\\?P=\\w+\\)|\\{(?:\\d+|\\d*,\\d*)}|\\{",
          Pattern.DOTALL);
  private static final Pattern SPECIAL_IN_A_SET =
      Pattern.compile("(\\\\.)|([\\[&])", Pattern.DOTALL);

  private PythonPatterns() {}

  static Optional<Pattern> compile(String python) {
    String java =
        DIFFERENCES
            .matcher(python)
            .replaceAll(part -> Matcher.quoteReplacement(translate(part.group())));
    try {
      return Optional.of(
          Pattern.compile(java, Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNIX_LINES));
    } catch (PatternSyntaxException e) {
      return Optional.empty();
    }
  }

  private static String translate(String part) {
    if (part.startsWith("[")) {
      return "["
          + SPECIAL_IN_A_SET
              .matcher(part.substring(1))
              .replaceAll(found -> found.group(1) == null ? "\\\\$2" : "$1");
    }
    if (part.startsWith("(?P")) {
      String name = "g" + part.substring(4, part.length() - 1).replace("_", "U");
      return (part.endsWith(">") ? "(?<" : "\\k<") + name + ">";
    }
    return switch (part) {
      case "\\Z" -> "\\z";
      case "{" -> "\\{";
      default -> part.replace("{,", "{0,");
    };
  }
}
