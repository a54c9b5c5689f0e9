package dev.orrery.dsl.api.imports;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names and versions of Python packages, compared as pip compares them. */
public final class PluginVersions {
  /** Oldest first, as in 1.dev1, 1a1, 1rc2, 1rc10, 1, 1.post1. */
  public static final Comparator<String> ORDER =
      Comparator.comparing(PluginVersions::numbers, Arrays::compare)
          .thenComparingInt(PluginVersions::stage)
          .thenComparing(version -> tail(version).replaceAll("[^a-z]", ""))
          .thenComparingInt(version -> tail(version).length())
          .thenComparing(PluginVersions::tail);

  /** Possessive, so that many parts take no stack. */
  private static final Pattern RELEASE = Pattern.compile("^v?\\d{1,18}(?:\\.\\d{1,18})*+");

  private PluginVersions() {}

  /** The one spelling of a package's name. */
  public static String canonical(String name) {
    return name.strip().toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
  }

  /** Whether a range such as {@code >=1.2,<2} holds a version. An empty one holds them all. */
  public static boolean allows(String range, String version) {
    return VersionRange.parse(range).allows(version);
  }

  /** Without zeros at the end, so that 1.0 is 1. */
  private static long[] numbers(String version) {
    String release = version.substring(0, version.length() - tail(version).length());
    long[] parts =
        Stream.of(release.split("[v.]", -1))
            .filter(part -> !part.isEmpty())
            .mapToLong(Long::parseLong)
            .toArray();
    int length = parts.length;
    while (length > 1 && parts[length - 1] == 0) {
      length--;
    }
    return Arrays.copyOf(parts, length);
  }

  private static int stage(String version) {
    String tail = tail(version);
    if (tail.isEmpty()) {
      return 0;
    }
    return tail.matches("[-_.]?dev.*") ? -2 : tail.matches("([-_.]?post|\\+).*") ? 1 : -1;
  }

  private static String tail(String version) {
    return RELEASE.matcher(version).replaceFirst("");
  }
}
