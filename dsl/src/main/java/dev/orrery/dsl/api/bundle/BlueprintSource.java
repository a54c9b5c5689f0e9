package dev.orrery.dsl.api.bundle;

import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.imports.Sources;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;

/** A blueprint on disk. Closing it removes whatever was unpacked for it. */
public final class BlueprintSource implements AutoCloseable {
  private final Path mainFile;
  private final String name;
  private final Optional<UnpackedArchive> unpacked;

  private BlueprintSource(Path mainFile, String name, Optional<UnpackedArchive> unpacked) {
    this.mainFile = mainFile;
    this.name = name;
    this.unpacked = unpacked;
  }

  static BlueprintSource inPlace(Path mainFile) {
    String name = Objects.toString(folderOf(mainFile).normalize().getFileName(), "blueprint");
    return new BlueprintSource(mainFile, name, Optional.empty());
  }

  static BlueprintSource unpacked(Path mainFile, String name, UnpackedArchive unpacked) {
    return new BlueprintSource(mainFile, name, Optional.of(unpacked));
  }

  /** The file to compile. */
  public Path mainFile() {
    return mainFile;
  }

  /** The name of the main file's folder, or of the archive without its ending. */
  public String name() {
    return name;
  }

  /**
   * The main file and all that is in or below its folder, less {@code .git}, Orrery's data folders
   * and what {@code .cfyignore} names.
   *
   * @throws BundleException if a file cannot be read, or there are over 50,000 or over 512 MiB
   */
  public Bundle bundle() {
    SortedMap<String, Path> files = FolderListing.of(folderOf(mainFile));
    files.put(mainFile.getFileName().toString(), mainFile.toAbsolutePath());
    return new Bundle(mainFile, Collections.unmodifiableSortedMap(files), Sources.NONE, within());
  }

  /** The same diagnostics, with places in an archive written as {@code ARCHIVE/ENTRY}. */
  public Diagnostics located(Diagnostics diagnostics) {
    return new Diagnostics(
        diagnostics.all().stream().map(each -> each.at(each.span().map(this::located))).toList());
  }

  private Span located(Span span) {
    String file = unpacked.map(archive -> archive.describe(span.file())).orElse(span.file());
    return new Span(file, span.line(), span.column(), span.length(), span.sourceLine());
  }

  private static Path folderOf(Path file) {
    return Objects.requireNonNull(file.toAbsolutePath().getParent());
  }

  @Override
  public void close() {
    unpacked.ifPresent(UnpackedArchive::close);
  }

  /** The folder that an archive was unpacked in, which its imports and scripts may not leave. */
  public Optional<Path> within() {
    return unpacked.map(UnpackedArchive::folder);
  }
}
