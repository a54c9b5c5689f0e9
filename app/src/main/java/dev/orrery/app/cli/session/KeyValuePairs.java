package dev.orrery.app.cli.session;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code a=1} and, as {@code cfy} does, {@code a=1;b=2}. */
final class KeyValuePairs {
  /** Before the equals sign stands nothing that would make it YAML, as in {@code url: a?b=c}. */
  private static final Pattern START = Pattern.compile("\\s*+[^=;\\n]+?(?:(=)|:\\s)");

  /** A semicolon that no name and equals sign follow belongs to the value. */
  private static final Pattern SEPARATOR = Pattern.compile(";(?=\\s*+[\\p{L}\\w.-]++\\s*+=)");

  /** As in {@code dsn=Server=a;Database=b}, which {@code cfy} cannot read. Padding is no sign. */
  private static final Pattern VALUE_WITH_PAIRS = Pattern.compile("[^=]++=[^=]*+=++\\s*+\\S");

  private static final Pattern LAST_SEMICOLONS = Pattern.compile(";[;\\s]*+\\z");

  record Pair(String name, String text) {
    /** Whether its writer may have meant a semicolon in the text to end it. */
    boolean isAmbiguous() {
      return (text.length() > 1 && text.endsWith(";")) || SEPARATOR.matcher(text).find();
    }
  }

  private KeyValuePairs() {}

  static boolean areIn(String word) {
    Matcher start = START.matcher(word);
    return start.lookingAt() && start.group(1) != null;
  }

  /** Each pair as it was written. */
  static List<String> split(String word) {
    List<String> pieces = List.of(SEPARATOR.split(word, -1));
    return VALUE_WITH_PAIRS.matcher(pieces.get(0)).lookingAt() ? List.of(word) : pieces;
  }

  /** The value of a lone {@code name=value} is exact. Others lose the space around them. */
  static List<Pair> read(String word) {
    List<String> pieces = split(word);
    return pieces.stream().map(piece -> pair(piece, pieces.size() == 1)).toList();
  }

  private static Pair pair(String piece, boolean alone) {
    String name = piece.substring(0, piece.indexOf('='));
    String text = piece.substring(name.length() + 1);
    return alone && name.equals(name.strip())
        ? new Pair(name, text)
        : new Pair(name.strip(), LAST_SEMICOLONS.matcher(text).replaceFirst("").strip());
  }
}
