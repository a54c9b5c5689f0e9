package dev.orrery.dsl.report;

import dev.orrery.dsl.api.Diagnostic;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that someone meant to type. */
public final class SpellingSuggestions {
  private SpellingSuggestions() {}

  public static Optional<String> closest(String typed, Collection<String> known) {
    String lower = typed.toLowerCase(Locale.ROOT);
    Optional<String> best = Optional.empty();
    int allowed = Math.min(3, (typed.length() + 1) / 3);
    for (String name : known) {
      if (Math.abs(name.length() - typed.length()) <= allowed && !name.equals(typed)) {
        int distance = distance(lower, name.toLowerCase(Locale.ROOT));
        if (distance <= allowed) {
          best = Optional.of(name);
          allowed = distance - 1;
        }
      }
    }
    return best.or(
        () ->
            known.stream()
                .filter(name -> name.endsWith("." + typed) || name.endsWith("--" + typed))
                .findFirst());
  }

  /** The problem, with the closest of the known names as its hint, or else with all of them. */
  public static Diagnostic withChoices(Diagnostic problem, String typed, Collection<String> known) {
    return known.isEmpty()
        ? problem
        : problem
            .withHint("the choices are " + MessageText.some(known))
            .suggestClosest(typed, known);
  }

  /** A name that differs only in case or by one slip of the hand, so that it is surely meant. */
  public static Optional<String> slipFrom(String typed, Collection<String> known) {
    String lower = typed.toLowerCase(Locale.ROOT);
    return closest(typed, known)
        .filter(name -> distance(lower, name.toLowerCase(Locale.ROOT)) <= 1)
        .filter(name -> !name.replaceAll("\\d", "").equals(typed.replaceAll("\\d", "")));
  }

  /** Insertions, deletions, replacements and swaps of neighbours that turn one into the other. */
  private static int distance(String a, String b) {
    int[] beforeLast = new int[b.length() + 1];
    int[] last = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int[] row = new int[b.length() + 1];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = last[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(replace, Math.min(last[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          row[j] = Math.min(row[j], beforeLast[j - 2] + 1);
        }
      }
      beforeLast = last;
      last = row;
    }
    return last[b.length()];
  }
}
