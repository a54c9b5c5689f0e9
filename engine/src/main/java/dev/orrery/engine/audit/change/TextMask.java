package dev.orrery.engine.audit.change;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.vault.KnownSecrets;
import dev.orrery.engine.store.vault.SensitiveValueTracker;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;

/** Hides the credentials in a script or a file of settings, and keeps its lines in their places. */
record TextMask(Secrecy names, KnownSecrets known) {
  /**
   * Such as {@code NAME=}, {@code name:}, {@code "name":}, {@code ["name"] =} or {@code <name>}.
   */
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?<![\\w.${-])([\\w.-]{1,80}+)[\"']?]?[ \\t]*+(?:=>|:=|[:=>])[ \\t]*+"
              + "|(?<![\\w-])--([\\w-]{1,80}+)[ \\t]++"
              + "|\\$\\{?(\\w{1,80}+)(?::?[-=]|[ \\t]*+=[ \\t]*+)");

  /** A value that only names a variable tells nothing. */
  private static final Pattern VARIABLE = Pattern.compile("\"?\\$(\\w+|\\{\\w+})\"?\\s*");

  private static final Pattern BLOCK_OF_CODE =
      Pattern.compile("\\s*+(if|elif|while|for|with|def|class) ");

  /** With a mask for each sensitive part, and within each text, which may be a script. */
  Value apply(Value value) {
    return Sensitives.mapLeaves(
        value,
        leaf ->
            leaf instanceof Value.Text text
                ? Value.of(String.join("\n", apply(List.of(text.value().split("\n", -1)))))
                : Sensitives.mask(leaf));
  }

  List<String> apply(List<String> lines) {
    SensitiveValueTracker tracker = new SensitiveValueTracker(names, known);
    List<String> masked = new ArrayList<>();
    // What is indented under a credential's name is the rest of its value.
    int hiddenBeyond = Integer.MAX_VALUE;
    for (String line : lines) {
      int indent = line.length() - line.stripLeading().length();
      String shown = tracker.mask(line);
      if (line.isBlank()) {
        masked.add(line);
      } else if (indent > hiddenBeyond
          || (indent == hiddenBeyond && line.startsWith("- ", indent))) {
        masked.add(line.substring(0, indent) + Sensitives.MASK);
      } else {
        OptionalInt value = startOfCredential(shown);
        hiddenBeyond =
            value.isPresent() && !BLOCK_OF_CODE.matcher(line).lookingAt()
                ? indent
                : Integer.MAX_VALUE;
        masked.add(value.isPresent() ? maskedFrom(value.getAsInt(), shown) : shown);
      }
    }
    return masked;
  }

  private static String maskedFrom(int start, String line) {
    return line.substring(start).isBlank() ? line : line.substring(0, start) + Sensitives.MASK;
  }

  private OptionalInt startOfCredential(String line) {
    for (Matcher found = ASSIGNMENT.matcher(line); found.find(); ) {
      String name = ObjectUtils.firstNonNull(found.group(1), found.group(2), found.group(3));
      if (names.covers(name, false)
          && !VARIABLE.matcher(line).region(found.end(), line.length()).matches()) {
        return OptionalInt.of(found.end());
      }
    }
    return OptionalInt.empty();
  }
}
