package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.report.MessageText;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds the place that an import stands for.
 *
 * @param dslVersion of the main file, such as {@code 1_4}, or empty if that is TOSCA
 */
public record ImportResolver(ImportContext context, ReadLog readLog, String dslVersion) {
  public static final String BLUEPRINT = "blueprint:";

  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+]+:");

  /**
   * The place that an import leads to from a file.
   *
   * @param written the import as a whole, where that is more than its location
   * @param prefix the whole prefix of the imported names
   */
  public FileLocation resolve(String written, String location, FileLocation from, String prefix)
      throws UnresolvedImport {
    if (from instanceof FileLocation.Uploaded uploaded) {
      return asWhenUploaded(location, uploaded);
    }
    Path mapped = context.importMap().getOrDefault(written, context.importMap().get(location));
    if (mapped != null) {
      return FileLocation.OnDisk.at(mapped);
    }
    if (location.startsWith(BLUEPRINT)) {
      String id = idIn(location);
      UploadedBlueprint blueprint = blueprint(id);
      readLog.imported(prefix, id, blueprint);
      return mainFileOf(blueprint, "", id);
    }
    Optional<FileLocation> known = settled(location);
    if (known.isPresent()) {
      return forDslVersion(location, known.get());
    }
    if (from instanceof FileLocation.OnDisk importer && isLocal(location)) {
      return beside(importer.file(), location);
    }
    Optional<DownloadedFile> installed = plugins().definitionFor(location);
    if (installed.isPresent()) {
      return new FileLocation.Downloaded(location, installed.get());
    }
    Optional<FileLocation> builtIn = FileLocation.BuiltIn.at(location);
    if (builtIn.isPresent()) {
      return builtIn.get();
    }
    if (WebUrls.isWeb(location)) {
      return download(location, location);
    }
    if (from instanceof FileLocation.Downloaded importer && isLocal(location)) {
      return beside(importer.download(), location);
    }
    throw location.startsWith("plugin:") ? plugins().missing(location) : unsupported(location);
  }

  /** A blueprint that moves to another version of the language gets its plugins' files for it. */
  private FileLocation forDslVersion(String location, FileLocation known) throws UnresolvedImport {
    Sources.File before = context.earlier().files().get(context.earlier().main());
    if (!location.startsWith("plugin:")
        || before == null
        || before.text().contains("cloudify_dsl_" + dslVersion)) {
      return known;
    }
    return plugins()
        .definitionInPlaceOf(known.identity())
        .<FileLocation>map(file -> new FileLocation.Downloaded(location, file))
        .orElse(known);
  }

  private PluginFiles plugins() {
    return new PluginFiles(context.uploaded(), dslVersion);
  }

  /** Where an earlier download, or else a rule, has this location lead. */
  private Optional<FileLocation> settled(String location) throws UnresolvedImport {
    Optional<FileLocation> kept = kept(location);
    Optional<String> rewritten =
        kept.isPresent() ? Optional.empty() : context.rewrites().apply(location);
    if (rewritten.isEmpty()) {
      return kept;
    }
    String to = rewritten.get();
    return Optional.of(WebUrls.isWeb(to) ? builtInOrDownload(location, to) : ruledFile(to));
  }

  private Optional<FileLocation> kept(String location) throws UnresolvedImport {
    String asked = WebUrls.withoutLogin(location);
    String name = context.earlier().downloads().get(asked);
    Sources.File file = name == null ? null : context.earlier().files().get(name);
    return name == null || file == null
        ? Optional.empty()
        : Optional.of(
            new FileLocation.Downloaded(
                asked, new DownloadedFile(ImportUrls.parse(name), file.text())));
  }

  private FileLocation builtInOrDownload(String asked, String url) throws UnresolvedImport {
    Optional<FileLocation> builtIn = FileLocation.BuiltIn.at(url);
    return builtIn.isPresent() ? builtIn.get() : download(asked, url);
  }

  private FileLocation download(String asked, String url) throws UnresolvedImport {
    return new FileLocation.Downloaded(
        WebUrls.withoutLogin(asked), context.downloads().get(ImportUrls.parse(url).normalize()));
  }

  private static FileLocation ruledFile(String path) throws UnresolvedImport {
    if (Files.exists(Path.of(path))) {
      return FileLocation.OnDisk.at(Path.of(path));
    }
    throw noFile(path, "a rewrite rule sends this import there");
  }

  private static UnresolvedImport noFile(String path, String hint) {
    return new UnresolvedImport("missing-import", "there is no file " + path, hint);
  }

  private static boolean isLocal(String location) {
    return location.startsWith("file:") || !SCHEME.matcher(location).lookingAt();
  }

  private FileLocation beside(Path importer, String location) throws UnresolvedImport {
    Path file;
    try {
      file = importer.resolveSibling(location.replaceFirst("^file:(//)?", "")).normalize();
    } catch (InvalidPathException e) {
      throw unsupported(location);
    }
    // A file that a rewrite rule has led to is not the blueprint's, and may import as it likes.
    if (context.permits(importer) && !context.permits(file)) {
      throw new UnresolvedImport(
          "forbidden-import",
          "cannot import '" + location + "': it is outside the blueprint's archive",
          "put a copy in the archive");
    }
    if (Files.exists(file)) {
      return FileLocation.OnDisk.at(file);
    }
    return FileLocation.BuiltIn.at(location)
        .orElseThrow(
            () -> noFile(file.toString(), "a path is relative to the file that imports it"));
  }

  private FileLocation beside(DownloadedFile importer, String location) throws UnresolvedImport {
    String url = importer.url().resolve(ImportUrls.parse(location)).toString();
    if (url.startsWith("plugin:")) {
      Optional<FileLocation> kept = kept(url);
      return kept.isPresent()
          ? kept.get()
          : new FileLocation.Downloaded(url, plugins().at(ImportUrls.parse(url)));
    }
    if (!WebUrls.isWeb(url)) {
      throw new UnresolvedImport(
          "forbidden-import",
          "a downloaded file cannot import the local file '" + location + "'",
          "import a copy of the downloaded file by its path");
    }
    // What a rule has led to is not rewritten a second time.
    Optional<FileLocation> known = context.rewrites().leadsTo(url) ? kept(url) : settled(url);
    return known.isPresent() ? known.get() : builtInOrDownload(url, url);
  }

  private UploadedBlueprint blueprint(String id) throws UnresolvedImport {
    return context
        .uploaded()
        .find(id)
        .or(() -> Optional.ofNullable(context.earlier().blueprints().get(id)))
        .orElseThrow(() -> notUploaded(id, context.uploaded().ids()));
  }

  private static FileLocation asWhenUploaded(String location, FileLocation.Uploaded from)
      throws UnresolvedImport {
    String name = from.file().imports().getOrDefault(location, "");
    if (from.sources().files().containsKey(name)) {
      return new FileLocation.Uploaded(from.route(), from.sources(), name);
    }
    if (name.startsWith(FileLocation.BuiltIn.NAME)) {
      return FileLocation.BuiltIn.at(name.substring(FileLocation.BuiltIn.NAME.length()))
          .orElseThrow(() -> unsupported(location));
    }
    return Optional.ofNullable(from.sources().blueprints().get(idIn(location)))
        .map(blueprint -> mainFileOf(blueprint, from.route(), idIn(location)))
        .orElseThrow(() -> unsupported(location));
  }

  private static String idIn(String location) {
    return location.substring(location.indexOf(':') + 1).strip();
  }

  private static FileLocation mainFileOf(UploadedBlueprint blueprint, String route, String id) {
    Sources sources = blueprint.sources();
    return new FileLocation.Uploaded(route + BLUEPRINT + id + "/", sources, sources.main());
  }

  private static UnresolvedImport notUploaded(String id, List<String> ids) {
    return new UnresolvedImport(
        "missing-import",
        "no blueprint is uploaded as '" + id + "'",
        ids.isEmpty() ? "none is uploaded yet" : "the uploaded ones are " + MessageText.some(ids));
  }

  private static UnresolvedImport unsupported(String location) {
    return new UnresolvedImport(
        "unsupported-import",
        "cannot import '" + WebUrls.withoutLogin(location) + "': it is no path or http(s) URL",
        "save the file beside the blueprint, and import it by its path");
  }
}
