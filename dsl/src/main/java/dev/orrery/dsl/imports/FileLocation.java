package dev.orrery.dsl.imports;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.net.WebUrls;
import dev.orrery.dsl.library.BuiltInLibrary;
import dev.orrery.dsl.yaml.SourceText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Where one of a blueprint's files is. Its own imports are found from there. */
public sealed interface FileLocation {
  /** The same for all ways of writing one place. */
  String identity();

  Optional<SourceText> read(Consumer<Diagnostic> problems);

  record OnDisk(Path file, String identity) implements FileLocation {
    public static OnDisk at(Path file) {
      try {
        return new OnDisk(file, file.toRealPath().toString());
      } catch (IOException e) {
        // Reading it will say what is wrong.
        return new OnDisk(file, file.toAbsolutePath().toString());
      }
    }

    @Override
    public Optional<SourceText> read(Consumer<Diagnostic> problems) {
      return SourceText.read(file, problems);
    }
  }

  /**
   * A file from the web, or of an installed plugin.
   *
   * @param asked the URL that was imported, before rules and redirects
   */
  record Downloaded(String asked, DownloadedFile download) implements FileLocation {
    @Override
    public String identity() {
      return WebUrls.withoutLogin(download.url().toString());
    }

    @Override
    public Optional<SourceText> read(Consumer<Diagnostic> problems) {
      return Optional.of(new SourceText(WebUrls.shown(identity()), download.text()));
    }
  }

  /**
   * A file of an uploaded blueprint.
   *
   * @param route the imports that lead to the blueprint, such as {@code blueprint:db/}
   */
  record Uploaded(String route, Sources sources, String name) implements FileLocation {
    Sources.File file() {
      return Objects.requireNonNull(sources.files().get(name));
    }

    @Override
    public String identity() {
      return route + name;
    }

    @Override
    public Optional<SourceText> read(Consumer<Diagnostic> problems) {
      return Optional.of(new SourceText(route + WebUrls.shown(name), file().text()));
    }
  }

  /**
   * A file of the built-in library.
   *
   * @param location one that the library knows this file by
   */
  record BuiltIn(String location, String identity, Supplier<SourceText> source)
      implements FileLocation {
    /** What stands before the location where a file of the library is named. */
    static final String NAME = "built-in:";

    static Optional<FileLocation> at(String location) {
      return BuiltInLibrary.find(location)
          .map(edition -> new BuiltIn(location, edition.toString(), edition::source));
    }

    @Override
    public Optional<SourceText> read(Consumer<Diagnostic> problems) {
      return Optional.of(source.get());
    }
  }
}
