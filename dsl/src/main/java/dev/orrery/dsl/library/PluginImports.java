package dev.orrery.dsl.library;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways to import a plugin: by its package's name, or by a URL of its plugin.yaml. */
final class PluginImports {
  private static final Pattern PACKAGE =
      Pattern.compile("plugin:\\s*cloudify-([a-z]+)-plugin\\s*(?:\\?|$)(.*)");
  private static final Pattern URL =
      Pattern.compile(
          "https?://[^?#]+/(?:spec/|cloudify-)([a-z]+)-plugin/(?:raw/|releases/download/)?"
              + "(?:refs/heads/|refs/tags/)?([^/]+)/(?:v2_)?plugin(?:_1_\\d)?\\.yaml");
  private static final Pattern NUMBERED = Pattern.compile("v?\\d+\\.\\d.*");
  private static final Pattern MAKERS =
      Pattern.compile("/(?:spec|cloudify-cosmo|cloudify-incubator|cloudify-examples)/");

  private PluginImports() {}

  static Optional<Edition> find(String location) {
    Matcher named = PACKAGE.matcher(location);
    if (named.matches()) {
      return plugin(named.group(1)).flatMap(plugin -> newest(plugin, rangeIn(named.group(2))));
    }
    Matcher url = URL.matcher(location);
    // A numbered release is the same on every mirror. A fork's branch may hold anything.
    return url.matches()
            && (NUMBERED.matcher(url.group(2)).matches() || isMakersBranch(location, url.group(2)))
        ? plugin(url.group(1)).flatMap(plugin -> Library.edition(plugin, url.group(2)))
        : Optional.empty();
  }

  private static boolean isMakersBranch(String location, String branch) {
    return (branch.equals("master") || branch.equals("latest")) && MAKERS.matcher(location).find();
  }

  private static Optional<Definition> plugin(String name) {
    return Arrays.stream(Definition.values())
        .filter(each -> each.shortName().equals(name))
        .findFirst();
  }

  /** The other parameter, {@code distribution}, chooses among builds that have the same types. */
  private static Optional<VersionRange> rangeIn(String query) {
    Optional<VersionRange> range = Optional.of(VersionRange.ANY);
    for (String parameter : query.isEmpty() ? new String[0] : query.split("&", -1)) {
      String[] parts = parameter.split("=", 2);
      String key = parts.length == 2 ? parts[0].strip() : "";
      if (key.equals("version")) {
        range = VersionRange.parse(parts[1]);
      } else if (!key.equals("distribution")) {
        return Optional.empty();
      }
    }
    return range;
  }

  private static Optional<Edition> newest(Definition plugin, Optional<VersionRange> range) {
    return range
        .flatMap(allowed -> allowed.newestOf(plugin))
        .map(release -> new Edition(plugin, release));
  }
}
