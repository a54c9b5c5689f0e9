package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Objects;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The patterns of a {@code .cfyignore} file, which are written as in {@code .gitignore}. */
final class IgnoreRules {
  static final String FILE = ".cfyignore";

  private record Rule(PathMatcher glob, boolean onlyFolders, boolean negated, boolean literal) {}

  private final List<Rule> rules;

  private IgnoreRules(List<Rule> rules) {
    this.rules = rules;
  }

  static IgnoreRules in(Path folder) {
    Path file = folder.resolve(FILE);
    if (!Files.isRegularFile(file)) {
      return new IgnoreRules(List.of());
    }
    try {
      return new IgnoreRules(
          new String(Files.readAllBytes(file), UTF_8)
              .lines()
              .map(line -> line.replace("\uFEFF", "").strip())
              .filter(line -> !line.isEmpty() && !line.startsWith("#"))
              .map(line -> rule(line, file))
              .toList());
    } catch (IOException e) {
      throw new BundleException("cannot read '" + file + "'", e);
    }
  }

  /** The last pattern that fits decides. */
  boolean matches(Path relative, boolean isFolder) {
    boolean ignored = false;
    for (Rule rule : rules) {
      if ((isFolder || !rule.onlyFolders()) && rule.glob().matches(relative)) {
        ignored = !rule.negated();
      }
    }
    return ignored;
  }

  /** Whether a {@code !} line names the file or a folder of it. A wildcard may catch too much. */
  boolean keeps(Path relative) {
    return Stream.iterate(relative, Objects::nonNull, Path::getParent)
        .anyMatch(
            path ->
                rules.stream()
                    .anyMatch(
                        rule -> rule.negated() && rule.literal() && rule.glob().matches(path)));
  }

  private static Rule rule(String line, Path file) {
    String pattern = line.replaceAll("^!|/$", "");
    String fromRoot = pattern.contains("/") ? pattern.replaceAll("^\\.?/", "") : "**/" + pattern;
    // Java's globs give braces a meaning, and their "**/" cannot stand for no folder at all.
    String glob = fromRoot.replaceAll("[{}]", "\\\\$0").replace("**/", "{**/,}");
    try {
      PathMatcher matcher = file.getFileSystem().getPathMatcher("glob:" + glob);
      return new Rule(
          matcher, line.endsWith("/"), line.startsWith("!"), !line.matches(".*[*?\\[].*"));
    } catch (PatternSyntaxException e) {
      throw new BundleException(
          "%s: '%s' is not a pattern: %s".formatted(file, line, e.getDescription()));
    }
  }
}
