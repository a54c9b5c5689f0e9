package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.yaml.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Finds the text that an import stands for: in the import map, on disk, or built in. */
record ImportResolver(Map<String, Path> importMap, Report report) {
  private static final Pattern SCHEME = Pattern.compile("[a-z][a-z0-9+]+:");

  /**
   * Where an import leads.
   *
   * @param identity the same for all ways of writing one place
   * @param file absent for the built-in library
   */
  record Target(String identity, Optional<Path> file, Supplier<Optional<Source>> source) {}

  Optional<Target> resolve(Import entry, Document importer) {
    String location = entry.location();
    Path mapped = importMap.getOrDefault(entry.written(), importMap.get(location));
    if (mapped != null) {
      return Optional.of(file(mapped, entry));
    }
    Optional<Path> local = local(location, importer);
    Optional<Target> found =
        local
            .filter(Files::exists)
            .map(path -> file(path, entry))
            .or(() -> BaseTypes.releaseOf(location).map(ImportResolver::builtIn));
    if (found.isEmpty()) {
      report.add(
          local.map(path -> missing(entry, path)).orElseGet(() -> unsupported(entry)).withCode(13));
    }
    return found;
  }

  private static Optional<Path> local(String location, Document importer) {
    String path = location.replaceFirst("^file:(//)?", "");
    try {
      return SCHEME.matcher(path).lookingAt()
          ? Optional.empty()
          : importer.file().map(file -> file.resolveSibling(path).normalize());
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  static String identityOf(Path path) {
    try {
      return path.toRealPath().toString();
    } catch (IOException e) {
      // Reading it will say what is wrong.
      return path.toString();
    }
  }

  private Target file(Path path, Import entry) {
    return new Target(
        identityOf(path),
        Optional.of(path),
        () ->
            Source.read(
                path, problem -> report.add(problem.at(Optional.of(entry.span())).withCode(13))));
  }

  private static Target builtIn(int release) {
    return new Target(
        "built-in " + release, Optional.empty(), () -> Optional.of(BaseTypes.source(release)));
  }

  private static Diagnostic missing(Import entry, Path path) {
    return Diagnostic.error("missing-import", entry.span(), "there is no file " + path)
        .withHint("a path is relative to the file that imports it");
  }

  private static Diagnostic unsupported(Import entry) {
    String location = entry.location();
    String reason =
        location.startsWith("plugin:")
            ? "plugins' types are not built in"
            : location.startsWith("blueprint:")
                ? "importing an uploaded blueprint is not supported"
                : "imports are not downloaded";
    return Diagnostic.error(
            "unsupported-import", entry.span(), "cannot import '" + location + "': " + reason)
        .withHint("save the file beside the blueprint, and import it by its path");
  }
}
