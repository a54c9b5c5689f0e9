package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.report.Words;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the place that an import stands for. */
public record ImportResolver(Reach reach, Trail trail) {
  public static final String BLUEPRINT = "blueprint:";

  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+]+:");

  /**
   * The place that an import leads to from a file.
   *
   * @param written the import as a whole, where that is more than its location
   * @param prefix the whole prefix of the imported names
   */
  public Place resolve(String written, String location, Place from, String prefix)
      throws Unreachable {
    if (from instanceof Place.Uploaded uploaded) {
      return asWhenUploaded(location, uploaded);
    }
    Path mapped = reach.importMap().getOrDefault(written, reach.importMap().get(location));
    if (mapped != null) {
      return Place.OnDisk.at(mapped);
    }
    if (location.startsWith(BLUEPRINT)) {
      String id = idIn(location);
      UploadedBlueprint blueprint = blueprint(id);
      trail.imported(prefix, id, blueprint);
      return mainFileOf(blueprint, "", id);
    }
    Optional<Place> known = settled(location);
    if (known.isPresent()) {
      return known.get();
    }
    if (from instanceof Place.OnDisk importer && isLocal(location)) {
      return beside(importer.file(), location);
    }
    Optional<Download> installed = plugins().definitionFor(location);
    if (installed.isPresent()) {
      return new Place.Downloaded(location, installed.get());
    }
    Optional<Place> builtIn = Place.BuiltIn.at(location);
    if (builtIn.isPresent()) {
      return builtIn.get();
    }
    if (WebUrls.isWeb(location)) {
      return download(location, location);
    }
    if (from instanceof Place.Downloaded importer && isLocal(location)) {
      return beside(importer.download(), location);
    }
    throw location.startsWith("plugin:") ? plugins().missing(location) : unsupported(location);
  }

  private PluginFiles plugins() {
    return new PluginFiles(reach.uploaded());
  }

  /** Where an earlier download, or else a rule, has this location lead. */
  private Optional<Place> settled(String location) throws Unreachable {
    Optional<Place> kept = kept(location);
    Optional<String> rewritten =
        kept.isPresent() ? Optional.empty() : reach.rewrites().apply(location);
    if (rewritten.isEmpty()) {
      return kept;
    }
    String to = rewritten.get();
    return Optional.of(WebUrls.isWeb(to) ? builtInOrDownload(location, to) : ruledFile(to));
  }

  private Optional<Place> kept(String location) throws Unreachable {
    String asked = WebUrls.withoutLogin(location);
    String name = reach.earlier().downloads().get(asked);
    Sources.File file = name == null ? null : reach.earlier().files().get(name);
    return name == null || file == null
        ? Optional.empty()
        : Optional.of(new Place.Downloaded(asked, new Download(Urls.parse(name), file.text())));
  }

  private Place builtInOrDownload(String asked, String url) throws Unreachable {
    Optional<Place> builtIn = Place.BuiltIn.at(url);
    return builtIn.isPresent() ? builtIn.get() : download(asked, url);
  }

  private Place download(String asked, String url) throws Unreachable {
    return new Place.Downloaded(
        WebUrls.withoutLogin(asked), reach.downloads().get(Urls.parse(url).normalize()));
  }

  private static Place ruledFile(String path) throws Unreachable {
    if (Files.exists(Path.of(path))) {
      return Place.OnDisk.at(Path.of(path));
    }
    throw new Unreachable(
        "missing-import", "there is no file " + path, "a rewrite rule sends this import there");
  }

  private static boolean isLocal(String location) {
    return location.startsWith("file:") || !SCHEME.matcher(location).lookingAt();
  }

  private Place beside(Path importer, String location) throws Unreachable {
    Path file;
    try {
      file = importer.resolveSibling(location.replaceFirst("^file:(//)?", "")).normalize();
    } catch (InvalidPathException e) {
      throw unsupported(location);
    }
    // A file that a rewrite rule has led to is not the blueprint's, and may import as it likes.
    if (reach.permits(importer) && !reach.permits(file)) {
      throw new Unreachable(
          "forbidden-import",
          "cannot import '" + location + "': it is outside the blueprint's archive",
          "put a copy in the archive");
    }
    if (Files.exists(file)) {
      return Place.OnDisk.at(file);
    }
    return Place.BuiltIn.at(location)
        .orElseThrow(
            () ->
                new Unreachable(
                    "missing-import",
                    "there is no file " + file,
                    "a path is relative to the file that imports it"));
  }

  private Place beside(Download importer, String location) throws Unreachable {
    String url = importer.url().resolve(Urls.parse(location)).toString();
    if (url.startsWith("plugin:")) {
      Optional<Place> kept = kept(url);
      return kept.isPresent()
          ? kept.get()
          : new Place.Downloaded(url, plugins().at(Urls.parse(url)));
    }
    if (!WebUrls.isWeb(url)) {
      throw new Unreachable(
          "forbidden-import",
          "a downloaded file cannot import the local file '" + location + "'",
          "import a copy of the downloaded file by its path");
    }
    // What a rule has led to is not rewritten a second time.
    Optional<Place> known = reach.rewrites().leadsTo(url) ? kept(url) : settled(url);
    return known.isPresent() ? known.get() : builtInOrDownload(url, url);
  }

  private UploadedBlueprint blueprint(String id) throws Unreachable {
    return reach
        .uploaded()
        .find(id)
        .or(() -> Optional.ofNullable(reach.earlier().blueprints().get(id)))
        .orElseThrow(() -> notUploaded(id, reach.uploaded().ids()));
  }

  private static Place asWhenUploaded(String location, Place.Uploaded from) throws Unreachable {
    String name = from.file().imports().getOrDefault(location, "");
    if (from.sources().files().containsKey(name)) {
      return new Place.Uploaded(from.route(), from.sources(), name);
    }
    if (name.startsWith(Place.BuiltIn.NAME)) {
      return Place.BuiltIn.at(name.substring(Place.BuiltIn.NAME.length()))
          .orElseThrow(() -> unsupported(location));
    }
    return Optional.ofNullable(from.sources().blueprints().get(idIn(location)))
        .map(blueprint -> mainFileOf(blueprint, from.route(), idIn(location)))
        .orElseThrow(() -> unsupported(location));
  }

  private static String idIn(String location) {
    return location.substring(location.indexOf(':') + 1).strip();
  }

  private static Place mainFileOf(UploadedBlueprint blueprint, String route, String id) {
    Sources sources = blueprint.sources();
    return new Place.Uploaded(route + BLUEPRINT + id + "/", sources, sources.main());
  }

  private static Unreachable notUploaded(String id, List<String> ids) {
    return new Unreachable(
        "missing-import",
        "no blueprint is uploaded as '" + id + "'",
        ids.isEmpty() ? "none is uploaded yet" : "the uploaded ones are " + Words.some(ids));
  }

  private static Unreachable unsupported(String location) {
    return new Unreachable(
        "unsupported-import",
        "cannot import '" + WebUrls.withoutLogin(location) + "': it is no path or http(s) URL",
        "save the file beside the blueprint, and import it by its path");
  }
}
