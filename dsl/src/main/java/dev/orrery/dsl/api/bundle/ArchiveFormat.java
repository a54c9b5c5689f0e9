package dev.orrery.dsl.api.bundle;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of archive, by the ending of their names. */
enum ArchiveFormat {
  ZIP(".zip"),
  TAR(".tar"),
  TAR_GZ(".tar.gz", ".tgz"),
  TAR_BZ2(".tar.bz2", ".tbz2");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  ArchiveFormat(String... endings) {
    this.endings = List.of(endings);
  }

  static Optional<ArchiveFormat> of(Path file) {
    return Arrays.stream(values()).filter(format -> format.endingOf(file).isPresent()).findFirst();
  }

  /** The archive's name without its ending. */
  String stem(Path archive) {
    String name = archive.getFileName().toString();
    return name.substring(0, name.length() - endingOf(archive).orElse("").length());
  }

  private Optional<String> endingOf(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return endings.stream().filter(name::endsWith).findFirst();
  }
}
