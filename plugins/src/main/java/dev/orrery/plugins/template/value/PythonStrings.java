package dev.orrery.plugins.template.value;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Strings as Python sees them: counted in code points, and with its idea of white space. */
public final class PythonStrings {
  /** One character of white space, in a regular expression. */
  public static final String SPACE = "[\\t-\\r\\x1c-\\x1f\\x85\\p{Z}]";

  /** One character of a word, in a regular expression. */
  public static final String WORD = "[\\p{L}\\p{N}_]";

  private static final Pattern LINE_END =
      Pattern.compile("\\r\\n|[\\n-\\r\\x1c-\\x1e\\x85\\u2028\\u2029]");

  private PythonStrings() {}

  public static boolean isSpace(int c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0x85;
  }

  public static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  public static String substring(String text, int from, int to) {
    if (length(text) == text.length()) {
      return text.substring(from, to);
    }
    return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
  }

  public static String repeat(String text, int times) {
    ValueLimits.characters((long) text.length() * times);
    return text.repeat(Math.max(0, times));
  }

  public static String join(String separator, Stream<String> parts) {
    BoundedOutput joined = new BoundedOutput();
    String before = "";
    for (Iterator<String> each = parts.iterator(); each.hasNext(); before = separator) {
      joined.add(before).add(each.next());
    }
    return joined.toString();
  }

  public static String stripStart(String text, IntPredicate dropped) {
    int start = 0;
    while (start < text.length() && dropped.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  public static String stripEnd(String text, IntPredicate dropped) {
    int end = text.length();
    while (end > 0 && dropped.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  public static String strip(String text, IntPredicate dropped) {
    return stripStart(stripEnd(text, dropped), dropped);
  }

  public static List<String> lines(String text, boolean keepEnds) {
    List<String> lines = new ArrayList<>();
    int start = 0;
    for (Matcher end = LINE_END.matcher(text); end.find(); start = end.end()) {
      lines.add(text.substring(start, keepEnds ? end.end() : end.start()));
      ValueLimits.items(lines.size());
    }
    if (start < text.length()) {
      lines.add(text.substring(start));
    }
    return lines;
  }

  /** Replaces the first {@code count} occurrences, or all of them if that is negative. */
  public static String replace(String text, String old, String replacement, int count) {
    BoundedOutput replaced = new BoundedOutput();
    int copied = 0;
    int found = text.indexOf(old);
    for (int done = 0; found >= 0 && done != count; done++) {
      replaced.add(text.substring(copied, found)).add(replacement);
      copied = found + old.length();
      if (old.isEmpty()) {
        found = found < text.length() ? text.offsetByCodePoints(found, 1) : -1;
      } else {
        found = text.indexOf(old, copied);
      }
    }
    return replaced.add(text.substring(copied)).toString();
  }
}
