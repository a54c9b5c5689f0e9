package dev.orrery.engine.store.vault;

import dev.orrery.dsl.api.value.CredentialPatterns.Part;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds any of many texts in one pass. Threads may share one that no longer changes. */
final class TextIndex {
  /** A shorter text turns up by chance. */
  static final int SHORTEST = 4;

  /** A text that begins earlier than this before the end of another is not looked for. */
  private static final int LONGEST_OVERLAP = 64;

  /** The mark of a cut, after what may be left of an escape. Short lines end in dots uncut. */
  private static final Pattern CUT =
      Pattern.compile(
          "(?:[\\\\%&\\e][\\w\\[;#]{0,8}|[xuU]?\\p{XDigit}{1,7}|[xuU]|[^\\x00-\\x7F].{0,4})?"
              + "(?: \\[(?:\\d+ more bytes|cut)]|(\\.\\.\\.))");

  private static final int SHORTEST_CUT_LINE = 400;

  private final NavigableSet<CharSequence> texts = new TreeSet<>(CharSequence::compare);

  /** Hashes of how the texts begin, which rule out nearly every position. */
  private final BitSet beginnings = new BitSet();

  void add(String text) {
    if (text.length() >= SHORTEST) {
      texts.add(text);
      beginnings.set(hashAt(text, 0));
    }
  }

  /** Where the texts stand in this one, and the beginnings of those that were cut short. */
  List<Part> find(String text) {
    List<Part> found = new ArrayList<>();
    for (int start = 0; !texts.isEmpty() && start + SHORTEST <= text.length(); start++) {
      int length = beginnings.get(hashAt(text, start)) ? lengthAt(text, start) : 0;
      if (length > 0) {
        found.add(new Part(start, start + length));
        start += Math.max(0, length - LONGEST_OVERLAP);
      }
    }
    return found;
  }

  /** The texts that share most with the rest stand next to it in their order. */
  private int lengthAt(String text, int start) {
    CharSequence rest = CharBuffer.wrap(text, start, text.length());
    CharSequence before = texts.floor(rest);
    int most = Math.max(shared(before, rest), shared(texts.ceiling(rest), rest));
    if (most >= SHORTEST && isCutAt(text, start + most)) {
      return most;
    }
    while (before != null) {
      int length = shared(before, rest);
      if (length == before.length()) {
        return length;
      }
      before = length < SHORTEST ? null : texts.floor(rest.subSequence(0, length));
    }
    return 0;
  }

  private static boolean isCutAt(String text, int end) {
    // The secret may go on as the mark begins.
    for (int at = end; at >= end - 1; at--) {
      Matcher cut = CUT.matcher(text).region(at, text.length());
      if (cut.lookingAt() && (cut.group(1) == null || at > SHORTEST_CUT_LINE)) {
        return true;
      }
    }
    return false;
  }

  private static int shared(@Nullable CharSequence one, CharSequence other) {
    int length = 0;
    while (one != null
        && length < Math.min(one.length(), other.length())
        && one.charAt(length) == other.charAt(length)) {
      length++;
    }
    return length;
  }

  private static int hashAt(String text, int start) {
    int hash = 0;
    for (int i = start; i < start + SHORTEST; i++) {
      hash = hash * 31 + text.charAt(i);
    }
    return hash & 0xFFFF;
  }
}
