package dev.orrery.dsl.library;

import dev.orrery.dsl.api.imports.VersionRange;
import java.net.URL;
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

  /** The file with which generation 3 offers the types of generation 2. */
  private static final Pattern OPENSTACK_COMPAT =
      Pattern.compile(
          "https?://[^?#]+[/-]openstack-plugin/(?:[^?#]+/)?(?:3\\.[^/]+|master)/compat\\.yaml");

  private static final Pattern NUMBERED = Pattern.compile("v?\\d+\\.\\d.*");
  private static final Pattern MAKERS =
      Pattern.compile("/(?:spec|cloudify-cosmo|cloudify-incubator|cloudify-examples)/");

  private PluginImports() {}

  static Optional<LibraryEdition> find(String location) {
    Matcher named = PACKAGE.matcher(location);
    if (named.matches()) {
      return rangeIn(named.group(2)).flatMap(range -> newest(named.group(1), range));
    }
    if (OPENSTACK_COMPAT.matcher(location).matches()) {
      return BuiltInLibrary.edition(LibraryFile.OPENSTACK, "latest");
    }
    Matcher url = URL.matcher(location);
    // A numbered release is the same on every mirror. A fork's branch may hold anything.
    return url.matches()
            && (NUMBERED.matcher(url.group(2)).matches() || isMakersBranch(location, url.group(2)))
        ? LibraryFile.ofPlugin(url.group(1)).stream()
            .flatMap(generation -> BuiltInLibrary.edition(generation, url.group(2)).stream())
            .reduce((older, newer) -> newer)
        : Optional.empty();
  }

  private static boolean isMakersBranch(String location, String branch) {
    return (branch.equals("master") || branch.equals("latest")) && MAKERS.matcher(location).find();
  }

  /** The other parameter, {@code distribution}, chooses among builds that have the same types. */
  private static Optional<VersionRange> rangeIn(String query) {
    Optional<VersionRange> range = Optional.of(VersionRange.ANY);
    for (String parameter : query.isEmpty() ? new String[0] : query.split("&", -1)) {
      String[] parts = parameter.split("=", 2);
      String key = parts.length == 2 ? parts[0].strip() : "";
      if (key.equals("version")) {
        range = Optional.of(VersionRange.parse(parts[1]));
      } else if (!key.equals("distribution")) {
        return Optional.empty();
      }
    }
    return range;
  }

  /** Generations name their types differently, so a range that allows several gets them all. */
  private static Optional<LibraryEdition> newest(String plugin, VersionRange range) {
    Optional<LibraryEdition> newest = Optional.empty();
    for (var file : LibraryFile.ofPlugin(plugin)) {
      var release = ReleaseNumber.newestIn(range, file);
      if (release.isPresent()) {
        var older =
            newest.stream()
                .map(edition -> ReleaseNumber.written(edition.release()))
                .map(version -> "plugin:cloudify-%s-plugin?version=%s".formatted(plugin, version));
        newest = Optional.of(new LibraryEdition(file, release.get(), older.toList()));
      }
    }
    return newest;
  }
}
