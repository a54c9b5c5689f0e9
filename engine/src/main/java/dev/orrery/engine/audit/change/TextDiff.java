package dev.orrery.engine.audit.change;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.Patch;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The hunks of a unified diff. */
final class TextDiff {
  /** The time grows with the square of the number of lines that differ. */
  static final int MOST_LINES = 10_000;

  private static final int CONTEXT = 3;

  private TextDiff() {}

  /**
   * None if a text has too many lines. They are compared in clear and shown masked, so a changed
   * password still shows as a changed line.
   */
  static Optional<String> between(String before, String after, TextMask mask) {
    boolean bothEnd = endsItsLine(before) && endsItsLine(after);
    List<String> one = lines(before, bothEnd);
    List<String> other = lines(after, bothEnd);
    if (Math.max(one.size(), other.size()) > MOST_LINES) {
      return Optional.empty();
    }
    var changes = new MyersDiff<String>().computeDiff(one, other, null);
    List<String> shown = mask.apply(one);
    Patch<String> patch = Patch.generate(shown, mask.apply(other), changes);
    return Optional.of(
        UnifiedDiffUtils.generateUnifiedDiff("", "", shown, patch, CONTEXT).stream()
            .dropWhile(line -> !line.startsWith("@@"))
            .collect(Collectors.joining("\n")));
  }

  private static boolean endsItsLine(String text) {
    return text.isEmpty() || text.endsWith("\n");
  }

  /** Where only one text ends in a line break, that shows as an empty last line. */
  private static List<String> lines(String text, boolean dropLast) {
    List<String> lines = List.of(text.split("\n", -1));
    return dropLast || text.isEmpty() ? lines.subList(0, lines.size() - 1) : lines;
  }
}
