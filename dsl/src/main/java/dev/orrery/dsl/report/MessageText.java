package dev.orrery.dsl.report;

import java.util.Collection;
import java.util.stream.Collectors;

/** Pieces of messages. */
public final class MessageText {
  private static final int LONGEST_LIST = 12;

  private MessageText() {}

  /** A kind of value with its article: "an integer", "a list", "null". */
  public static String a(String kind) {
    if (kind.equals("null")) {
      return kind;
    }
    return ("aeiou".indexOf(kind.charAt(0)) < 0 ? "a " : "an ") + kind;
  }

  /** The first few names, with commas between them. */
  public static String some(Collection<String> names) {
    String shown = names.stream().limit(LONGEST_LIST).collect(Collectors.joining(", "));
    return names.size() > LONGEST_LIST
        ? shown + " and " + (names.size() - LONGEST_LIST) + " more"
        : shown;
  }
}
