package dev.orrery.engine.store.vault;

import dev.orrery.dsl.api.value.CredentialPatterns;
import dev.orrery.dsl.api.value.CredentialPatterns.Part;
import java.util.List;
import java.util.regex.Pattern;

/** Follows a private key that is printed line by line, though nobody has said what it is. */
final class PrintedKeys {
  /** A key has headers, and the other stream's lines may come between its own. */
  private static final int MOST_OTHER_LINES = 20;

  private static final Pattern BODY = Pattern.compile("[A-Za-z0-9+/]{40,}+=*");
  private static final Pattern BODY_OR_ITS_END =
      Pattern.compile("[A-Za-z0-9+/]{16,}+=*|(?<!\\S)[A-Za-z0-9+/]++=*\\s*$");

  private int linesLeft;
  private boolean afterBody;

  /** The parts of the next line that belong to a key which an earlier line began. */
  List<Part> partsOf(String line) {
    List<Part> parts = List.of();
    if (line.contains("--END ") || line.contains("Private-MAC")) {
      linesLeft = 0;
    } else if (linesLeft > 0) {
      parts =
          (afterBody ? BODY_OR_ITS_END : BODY)
              .matcher(line)
              .results()
              .map(found -> new Part(found.start(), found.end()))
              .toList();
      boolean isBody = BODY.matcher(line).find();
      afterBody |= isBody;
      linesLeft = isBody ? MOST_OTHER_LINES : linesLeft - 1;
    }
    if (CredentialPatterns.privateKeysIn(line).stream()
        .anyMatch(key -> key.end() == line.length())) {
      linesLeft = MOST_OTHER_LINES;
      afterBody = false;
    }
    return parts;
  }
}
