package dev.orrery.dsl.library;

import dev.orrery.dsl.yaml.SourceText;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A definition as one release has it. A line that ends in {@code # since 4.2} or {@code # before
 * 4.2} counts, with all that is indented below it, only for those releases.
 *
 * @param imports what it brings with it
 */
public record LibraryEdition(LibraryFile definition, int release, List<String> imports) {
  static final String NAME_PREFIX = "<built-in ";
  private static final Pattern CONDITION = Pattern.compile("(since|before) ([\\d.]+)");

  LibraryEdition(LibraryFile definition, int release) {
    this(definition, release, List.of());
  }

  /** Lines that do not count are left blank, so that a position is that in the definition. */
  public SourceText source() {
    StringBuilder text = new StringBuilder();
    int skipBelow = Integer.MAX_VALUE;
    for (String line : definition.text().lines().toList()) {
      int indent = line.length() - line.stripLeading().length();
      if (indent <= skipBelow) {
        skipBelow = counts(line) ? Integer.MAX_VALUE : indent;
      }
      text.append(skipBelow == Integer.MAX_VALUE ? line : "").append('\n');
    }
    if (!imports.isEmpty()) {
      text.append("imports: ['").append(String.join("', '", imports)).append("']\n");
    }
    return new SourceText(name(), text.toString());
  }

  private String name() {
    return definition == LibraryFile.BASE_TYPES
        ? NAME_PREFIX + "types>"
        : NAME_PREFIX + definition.shortName() + " plugin>";
  }

  private boolean counts(String line) {
    int comment = line.indexOf(" # ");
    return comment < 0
        || CONDITION
            .matcher(line.substring(comment))
            .results()
            .allMatch(
                condition ->
                    condition.group(1).equals("since")
                        == (release >= ReleaseNumber.parse(condition.group(2)).orElseThrow()));
  }
}
