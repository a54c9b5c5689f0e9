package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.yaml.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The built-in library of Cloudify's base types. One file defines every release: a line that ends
 * in {@code # since 4.2} or {@code # before 4.2} counts, with all that is indented below it, only
 * for those releases.
 */
final class BaseTypes {
  private static final String NAME = "<built-in types>";
  private static final String FILE = "types(?:_1_\\d)?\\.yaml";
  private static final Pattern RELATIVE = Pattern.compile("cloudify/types/" + FILE);
  private static final Pattern PUBLISHED =
      Pattern.compile(
          "https?://[^/]+/(?:spec/cloudify/([^/]+)|cloudify-cosmo/cloudify-manager/([^/]+)/resources/rest-service/cloudify/types)/"
              + FILE);
  private static final Pattern RELEASE =
      Pattern.compile("(\\d{1,2})(?:\\.(\\d{1,2}))?(?:\\.(\\d{1,2}))?");
  private static final Pattern CONDITION = Pattern.compile("(since|before) ([\\d.]+)");
  private static final int OLDEST = 3_01_00;
  private static final int NEWEST = 7_99_99;

  private BaseTypes() {}

  /** The release that an import stands for, as a number such as 40505, if it is the base types. */
  static Optional<Integer> releaseOf(String location) {
    if (RELATIVE.matcher(location).matches()) {
      return Optional.of(NEWEST);
    }
    Matcher url = PUBLISHED.matcher(location);
    if (!url.matches()) {
      return Optional.empty();
    }
    String release = url.group(url.group(1) == null ? 2 : 1);
    return release.equals("master") || release.equals("latest")
        ? Optional.of(NEWEST)
        : number(release).filter(number -> number >= OLDEST && number <= NEWEST);
  }

  static boolean holds(Span span) {
    return span.file().equals(NAME);
  }

  static Source source(int release) {
    StringBuilder text = new StringBuilder();
    int skipBelow = Integer.MAX_VALUE;
    for (String line : definition().lines().toList()) {
      int indent = line.length() - line.stripLeading().length();
      if (indent <= skipBelow) {
        skipBelow = counts(line, release) ? Integer.MAX_VALUE : indent;
      }
      text.append(skipBelow == Integer.MAX_VALUE ? line : "").append('\n');
    }
    return new Source(NAME, text.toString());
  }

  private static boolean counts(String line, int release) {
    int comment = line.indexOf(" # ");
    return comment < 0
        || CONDITION
            .matcher(line.substring(comment))
            .results()
            .allMatch(
                condition ->
                    condition.group(1).equals("since")
                        == (release >= number(condition.group(2)).orElseThrow()));
  }

  /** A milestone such as {@code 3.3m5} or {@code 4.5.dev1} counts as the release that it led to. */
  private static Optional<Integer> number(String release) {
    Matcher parts = RELEASE.matcher(release);
    if (!parts.lookingAt()) {
      return Optional.empty();
    }
    int number = 0;
    for (int part = 1; part <= 3; part++) {
      number = number * 100 + Integer.parseInt(Objects.requireNonNullElse(parts.group(part), "0"));
    }
    return Optional.of(number);
  }

  private static String definition() {
    try (InputStream in =
        Objects.requireNonNull(BaseTypes.class.getResourceAsStream("base-types.yaml"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
