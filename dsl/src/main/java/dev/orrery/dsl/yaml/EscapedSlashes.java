package dev.orrery.dsl.yaml;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * JSON and YAML let a backslash escape a slash, and SnakeYAML does not. So it is shown another
 * character in that backslash's place, which keeps all positions as they are.
 *
 * @param standIn a character that the text neither holds nor can spell; none if it needs none
 */
record EscapedSlashes(Optional<String> standIn) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\[\\\\/]");
  private static final int FIRST_PRIVATE_USE = 0xE9B7;
  private static final int CANDIDATES = 64;

  static EscapedSlashes in(String text) {
    if (!text.contains("\\/")) {
      return new EscapedSlashes(Optional.empty());
    }
    String lower = text.toLowerCase(Locale.ROOT);
    return new EscapedSlashes(
        IntStream.range(FIRST_PRIVATE_USE, FIRST_PRIVATE_USE + CANDIDATES)
            .filter(c -> text.indexOf(c) < 0)
            .filter(c -> !lower.contains(HexFormat.of().toHexDigits((char) c)))
            .mapToObj(Character::toString)
            .findFirst());
  }

  String hide(String text) {
    if (standIn.isEmpty()) {
      return text;
    }
    String slash = standIn.get() + "/";
    return ESCAPE
        .matcher(text)
        .replaceAll(it -> Matcher.quoteReplacement(it.group().replace("\\/", slash)));
  }

  /** Only within double quotes does a backslash escape. */
  String restore(String scalar, boolean doubleQuoted) {
    return standIn.map(other -> scalar.replace(other, doubleQuoted ? "" : "\\")).orElse(scalar);
  }
}
