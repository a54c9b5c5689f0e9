package dev.orrery.dsl.api.bundle;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of archive, by the ending of their names. */
enum ArchiveFormat {
  ZIP(".zip", ".csar"),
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

  /** By its first bytes, for an archive whose name says nothing. */
  static ArchiveFormat ofContent(Path archive) {
    try (InputStream content = Files.newInputStream(archive)) {
      return switch (HexFormat.of().formatHex(content.readNBytes(2))) {
        case "504b" -> ZIP;
        case "1f8b" -> TAR_GZ;
        case "425a" -> TAR_BZ2;
        default -> TAR;
      };
    } catch (IOException e) {
      throw new BundleException("cannot read '" + archive + "'", e);
    }
  }
}
