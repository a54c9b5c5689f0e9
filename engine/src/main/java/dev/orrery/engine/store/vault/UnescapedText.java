package dev.orrery.engine.store.vault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.value.CredentialPatterns.Part;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * A text without its quotes, escapes and colour codes. However often the shell, Python, JSON, HTML
 * or a URL has spelt a secret, it comes out the same. An escape is replaced as soon as it is whole,
 * and its result may complete another, so one pass undoes any nesting.
 */
final class UnescapedText {
  private static final char ESCAPE = '\033';
  private static final String LETTERS = "abefnrtvE";
  private static final String CONTROLS = "\007\b\033\f\n\r\t\013\033";
  private static final Map<String, Character> ENTITIES =
      Map.of("&amp;", '&', "&lt;", '<', "&gt;", '>', "&quot;", '"', "&apos;", '\'');
  private static final int LONGEST_ESCAPE = 24;

  private final StringBuilder text = new StringBuilder();

  /** For each character, where its spelling begins and ends; empty unless that is wanted. */
  private final int[] starts;

  private final int[] ends;
  private int position;

  private UnescapedText(String spelt, boolean traced) {
    starts = new int[traced ? spelt.length() : 0];
    ends = new int[starts.length];
    while (position < spelt.length()) {
      add(spelt.charAt(position++), position - 1);
    }
    dropQuoting();
  }

  static String textOf(String spelt) {
    for (int i = 0; i < spelt.length(); i++) {
      char c = spelt.charAt(i);
      if (c > '~' || c == ESCAPE || c == '%' || c == '&' || c == '+' || isQuoting(c)) {
        return new UnescapedText(spelt, false).text.toString();
      }
    }
    return spelt;
  }

  /** Where these parts of the unescaped text stand in the text as it is spelt. */
  static List<Part> trace(String spelt, List<Part> parts) {
    UnescapedText all = new UnescapedText(spelt, true);
    return parts.stream()
        .map(part -> new Part(all.starts[part.start()], all.ends[part.end() - 1]))
        .toList();
  }

  private void add(char c, int start) {
    if (starts.length > 0) {
      starts[text.length()] = start;
      ends[text.length()] = position;
    }
    text.append(c);
    if (back(2) == '\\' && LETTERS.indexOf(c) >= 0) {
      replace(2, CONTROLS.charAt(LETTERS.indexOf(c)));
    } else if (back(2) == '\\' && c < 0x80 && !Character.isLetterOrDigit(c)) {
      replace(2, c);
    } else if (c == ';') {
      undoEntity();
    } else if (c == 'm' || c == 'K') {
      undoColour();
    } else if (c >= 0x80 && c < 0xC0) {
      undoUtf8();
    } else if (HexFormat.isHexDigit(c)) {
      undoNumber();
    }
  }

  private void undoNumber() {
    if (back(3) == '%') {
      replaceByCode(3, 2, 16);
    } else if (back(4) == '\\') {
      replaceByCode(4, back(3) == 'x' ? 2 : 3, back(3) == 'x' ? 16 : 8);
    } else if (back(6) == '\\' && back(5) == 'u') {
      replaceByCode(6, 4, 16);
    } else if (back(10) == '\\' && back(9) == 'U') {
      replaceByCode(10, 8, 16);
    }
  }

  private void undoEntity() {
    int length = distanceTo('&');
    Character named = ENTITIES.get(text.substring(text.length() - length));
    if (named != null) {
      replace(length, named);
    } else if (length > 3 && back(length - 1) == '#') {
      boolean hex = back(length - 2) == 'x';
      int code = number(length - (hex ? 3 : 2), 1, hex ? 16 : 10);
      if (code >= 0) {
        replace(length, code);
      }
    }
  }

  private void undoColour() {
    int length = 2;
    while (length < LONGEST_ESCAPE && (Character.isDigit(back(length)) || back(length) == ';')) {
      length++;
    }
    if (back(length + 1) == ESCAPE && back(length) == '[') {
      text.setLength(text.length() - length - 1);
    }
  }

  /** Escapes may stand for the bytes of a character. */
  private void undoUtf8() {
    int length = 2;
    while (length < 4 && back(length) >= 0x80 && back(length) < 0xC0) {
      length++;
    }
    if (back(length) >= 0xC0 && back(length) <= 0xFF) {
      var decoded = new String(text.substring(text.length() - length).getBytes(ISO_8859_1), UTF_8);
      if (decoded.indexOf(0xFFFD) < 0) {
        replace(length, decoded.codePointAt(0));
      }
    }
  }

  private void replaceByCode(int length, int digits, int radix) {
    int code = number(digits, 0, radix);
    if (code >= 0) {
      replace(length, code);
    }
  }

  /** The code point between two distances from the end, or -1. */
  private int number(int from, int to, int radix) {
    int code = 0;
    for (int distance = from; distance > to; distance--) {
      int digit = Character.digit(back(distance), radix);
      code = code * radix + digit;
      if (digit < 0 || code > Character.MAX_CODE_POINT) {
        return -1;
      }
    }
    return code;
  }

  private void replace(int length, int codePoint) {
    text.setLength(text.length() - length);
    int start = starts.length > 0 ? starts[text.length()] : 0;
    for (char c : Character.toChars(codePoint)) {
      add(c, start);
    }
  }

  /** A URL's query spells a space as a plus. */
  private void dropQuoting() {
    int kept = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!isQuoting(c)) {
        if (starts.length > 0) {
          starts[kept] = starts[i];
          ends[kept] = ends[i];
        }
        text.setCharAt(kept++, c == '+' ? ' ' : c);
      }
    }
    text.setLength(kept);
  }

  private static boolean isQuoting(char c) {
    return c == '\\' || c == '\'' || c == '"' || c == '$';
  }

  /** The last character is at distance 1. */
  private char back(int distance) {
    return distance <= text.length() ? text.charAt(text.length() - distance) : 0;
  }

  private int distanceTo(char c) {
    for (int distance = 2; distance < LONGEST_ESCAPE; distance++) {
      if (back(distance) == c) {
        return distance;
      }
    }
    return 0;
  }
}
