package dev.orrery.dsl.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.PluginDefinitions;
import dev.orrery.dsl.api.imports.PluginVersions;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.report.MessageText;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of installed plugins. Each counts as a download from {@code plugin:/NAME/VERSION/PATH},
 * so a deployment keeps it as it keeps those.
 *
 * @param dslVersion of the blueprint that imports them, such as {@code 1_4}
 */
public record PluginFiles(StoredImports stored, String dslVersion) {
  private static final Pattern IMPORT =
      Pattern.compile("plugin:\\s*([\\w.-]+)\\s*(?:\\?(?:.*&)?\\s*version\\s*=([^&]*).*|\\?.*)?");
  private static final Pattern ADDRESS = Pattern.compile("plugin:/([^/]+)/([^/]+)/(.+)");

  /** Which plugin a file is of. */
  public record Owner(String name, String version) {}

  /** The owner of a file, by the name that diagnostics give it. */
  public static Optional<Owner> ownerOf(String file) {
    Matcher address = ADDRESS.matcher(file);
    return address.find()
        ? Optional.of(new Owner(address.group(1), address.group(2)))
        : Optional.empty();
  }

  /** The definition of the newest installed version that an import allows, if there is one. */
  Optional<DownloadedFile> definitionFor(String location) throws UnresolvedImport {
    Matcher asked = IMPORT.matcher(location);
    if (!asked.matches()) {
      return Optional.empty();
    }
    String name = PluginVersions.canonical(asked.group(1));
    String range = Objects.requireNonNullElse(asked.group(2), "");
    return definitionOf(name, version -> PluginVersions.allows(range, version));
  }

  /** The definition of the same version as an earlier import's, if that is still installed. */
  Optional<DownloadedFile> definitionInPlaceOf(String earlier) throws UnresolvedImport {
    Optional<Owner> owner = ownerOf(earlier);
    return owner.isEmpty()
        ? Optional.empty()
        : definitionOf(owner.get().name(), owner.get().version()::equals);
  }

  private Optional<DownloadedFile> definitionOf(String name, Predicate<String> allowed)
      throws UnresolvedImport {
    Optional<InstalledPlugin> newest =
        stored.versionsOf(name).stream()
            .filter(plugin -> allowed.test(plugin.version()))
            .max(Comparator.comparing(InstalledPlugin::version, PluginVersions.ORDER));
    if (newest.isEmpty()) {
      return Optional.empty();
    }
    String file = PluginDefinitions.choose(newest.get().files().keySet(), dslVersion);
    return Optional.of(
        at(URI.create("plugin:/%s/%s/%s".formatted(name, newest.get().version(), file))));
  }

  DownloadedFile at(URI url) throws UnresolvedImport {
    Matcher address = ADDRESS.matcher("plugin:" + url.getPath());
    Optional<Supplier<byte[]>> file =
        address.matches()
            ? stored.versionsOf(address.group(1)).stream()
                .filter(plugin -> plugin.version().equals(address.group(2)))
                .flatMap(plugin -> Stream.ofNullable(plugin.files().get(address.group(3))))
                .findFirst()
            : Optional.empty();
    if (file.isEmpty()) {
      throw new UnresolvedImport(
          "missing-import",
          "the installed plugin has no such file: " + url,
          "install it again with that file; --yaml-path adds a plugin.yaml");
    }
    return new DownloadedFile(url, new String(file.get().get(), UTF_8));
  }

  /** For an import that nothing fits. */
  UnresolvedImport missing(String location) {
    Matcher asked = IMPORT.matcher(location);
    List<String> versions =
        asked.matches()
            ? stored.versionsOf(PluginVersions.canonical(asked.group(1))).stream()
                .map(InstalledPlugin::version)
                .toList()
            : List.of();
    return new UnresolvedImport(
        "unsupported-import",
        "cannot import '" + location + "': this plugin is neither built in nor installed",
        versions.isEmpty()
            ? "add it with 'plugins install', or import its plugin.yaml by path or URL"
            : "the installed versions are " + MessageText.some(versions));
  }
}
