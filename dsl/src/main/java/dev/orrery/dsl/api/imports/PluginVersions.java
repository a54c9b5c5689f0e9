package dev.orrery.dsl.api.imports;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names and versions of Python packages, compared as pip compares them. */
public final class PluginVersions {
  /** Oldest first. A version with a tail such as {@code rc1} comes before its release. */
  public static final Comparator<String> ORDER =
      Comparator.comparing(PluginVersions::numbers, Arrays::compare)
          .thenComparing(version -> tail(version).isEmpty())
          .thenComparing(PluginVersions::tail);

  private static final Pattern RELEASE = Pattern.compile("^v?\\d{1,18}(\\.\\d{1,18})*");
  private static final Pattern OPERATOR = Pattern.compile("^(===?|!=|~=|<=?|>=?)?");

  private PluginVersions() {}

  /** The one spelling of a package's name. */
  public static String canonical(String name) {
    return name.strip().toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
  }

  /** Whether a range such as {@code >=1.2,<2} holds a version. An empty one holds them all. */
  public static boolean allows(String range, String version) {
    return range.isBlank()
        || Stream.of(range.split(",")).allMatch(clause -> satisfies(version, clause.strip()));
  }

  private static boolean satisfies(String version, String clause) {
    String rest = OPERATOR.matcher(clause).replaceFirst("");
    String bound = rest.strip();
    int order = ORDER.compare(version, bound);
    boolean same = bound.endsWith(".*") ? continues(version, bound) : order == 0;
    return switch (clause.substring(0, clause.length() - rest.length())) {
      case "<" -> order < 0;
      case "<=" -> order <= 0;
      case ">" -> order > 0;
      case ">=" -> order >= 0;
      case "!=" -> !same;
      case "~=" -> order >= 0 && continues(version, bound);
      default -> same;
    };
  }

  /** Whether the version begins with all parts of the bound but its last. */
  private static boolean continues(String version, String bound) {
    return (version + ".0.").startsWith(bound.substring(0, bound.lastIndexOf('.') + 1));
  }

  /** Without zeros at the end, so that 1.0 is 1. */
  private static long[] numbers(String version) {
    String release = version.substring(0, version.length() - tail(version).length());
    return Stream.of(release.replaceAll("^v|(\\.0+)+$", "").split("\\."))
        .filter(part -> !part.isEmpty())
        .mapToLong(Long::parseLong)
        .toArray();
  }

  private static String tail(String version) {
    return RELEASE.matcher(version).replaceFirst("");
  }
}
