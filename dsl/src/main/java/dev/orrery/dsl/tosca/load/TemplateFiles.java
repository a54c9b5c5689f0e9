package dev.orrery.dsl.tosca.load;

import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.imports.FileLocation;
import dev.orrery.dsl.imports.ImportContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The scripts, playbooks and artifacts that a template names, by their paths from its folder. */
public record TemplateFiles(Path mainFile, ImportContext context) {
  private Path folder() {
    return mainFile.toAbsolutePath().normalize().resolveSibling("");
  }

  /**
   * Beside the file that names it, as in xOpera, or else beside the main file or in the archive's
   * root.
   */
  Optional<String> find(String written, FileLocation naming) {
    try {
      if (naming instanceof FileLocation.Downloaded downloaded
          && written.contains("/")
          && !isFile(written)) {
        return Optional.of(downloaded.download().url().resolve(WebUrls.parse(written)).toString())
            .filter(WebUrls::isWeb)
            .map(WebUrls::withoutLogin);
      }
      Stream<Path> beside =
          naming instanceof FileLocation.OnDisk file
              ? Stream.of(file.file().toAbsolutePath().resolveSibling(""))
              : Stream.empty();
      return Stream.concat(
              written.startsWith("/") ? Stream.empty() : Stream.concat(beside, Stream.of(folder())),
              Stream.of(ArchiveRoot.of(mainFile)))
          .map(base -> base.resolve(written.replaceFirst("^/+", "")).normalize())
          .filter(file -> context.permits(file) && Files.exists(file) && !file.equals(folder()))
          .findFirst()
          .map(file -> folder().relativize(file).toString());
    } catch (IllegalArgumentException | URISyntaxException noPath) {
      return Optional.empty();
    }
  }

  /** The URL of a repository's file. */
  public static String inRepository(String url, String file) {
    return url.replaceFirst("/*$", "/") + file.replaceFirst("^/+", "");
  }

  public boolean isFile(String path) {
    return at(path).filter(Files::isRegularFile).isPresent();
  }

  /** The files in or below a folder, by their paths from it; none if the path is no folder. */
  public List<String> below(String path) throws IOException {
    Optional<Path> folder = at(path).filter(Files::isDirectory);
    return folder.isPresent() ? listed(folder.get()) : List.of();
  }

  private static List<String> listed(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .sorted()
          .toList();
    } catch (UncheckedIOException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }

  private Optional<Path> at(String path) {
    try {
      return Optional.of(folder().resolve(path))
          .filter(file -> context.permits(file) && !path.startsWith("/"));
    } catch (InvalidPathException noPath) {
      return Optional.empty();
    }
  }
}
