package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** Breaks a paragraph into lines where Python's {@code textwrap} does. */
public record WordWrap(int width, boolean breakLongWords, boolean breakOnHyphens) {
  private static final String AT_SPACES = "(?<=\\s)(?=\\S)|(?<=\\S)(?=\\s)";
  private static final String AFTER_HYPHEN = "(?<=LL-|L-L-)(?=L-?L)";
  private static final String AROUND_DASH = "(?<=E)(?=-{2,}W)|(?<=E-{2,80})(?=W)";
  private static final Pattern WORDS = Pattern.compile(AT_SPACES);
  private static final Pattern WORD_PARTS =
      Pattern.compile(
          String.join("|", AT_SPACES, AFTER_HYPHEN, AROUND_DASH)
              .replace("L", "[\\p{L}_]")
              .replace("E", "[W!\"'&.,?]")
              .replace("W", PythonStrings.WORD));

  public List<String> lines(String paragraph) {
    if (width < 1) {
      throw new TemplateException("the width must be at least 1");
    }
    Deque<String> pieces =
        new ArrayDeque<>(List.of((breakOnHyphens ? WORD_PARTS : WORDS).split(paragraph, -1)));
    List<String> lines = new ArrayList<>();
    while (!pieces.isEmpty()) {
      if (!lines.isEmpty() && isBlank(pieces.getFirst())) {
        pieces.removeFirst();
      }
      List<String> line = takeLine(pieces);
      if (!line.isEmpty() && isBlank(line.get(line.size() - 1))) {
        line.remove(line.size() - 1);
      }
      if (!line.isEmpty()) {
        lines.add(String.join("", line));
      }
    }
    return lines;
  }

  private List<String> takeLine(Deque<String> pieces) {
    List<String> line = new ArrayList<>();
    int room = width;
    while (!pieces.isEmpty() && PythonStrings.length(pieces.getFirst()) <= room) {
      room -= PythonStrings.length(pieces.getFirst());
      line.add(pieces.removeFirst());
    }
    if (pieces.isEmpty() || PythonStrings.length(pieces.getFirst()) <= width) {
      return line;
    } else if (breakLongWords) {
      String word = pieces.removeFirst();
      String start = PythonStrings.substring(word, 0, room);
      int hyphen = start.lastIndexOf('-');
      if (breakOnHyphens && hyphen > 0 && !start.substring(0, hyphen).matches("-*")) {
        start = start.substring(0, hyphen + 1);
      }
      line.add(start);
      pieces.addFirst(word.substring(start.length()));
    } else if (line.isEmpty()) {
      line.add(pieces.removeFirst());
    }
    return line;
  }

  private static boolean isBlank(String piece) {
    return piece.codePoints().allMatch(PythonStrings::isSpace);
  }
}
