package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** The kinds of archive, by how their content starts and how their names end. */
enum ArchiveFormat {
  TAR(".{257}ustar", ".tar"),
  ZIP("PK[\3\5\7]", ".zip", ".csar"),
  TAR_GZ("\\x1f\\x8b", ".tar.gz", ".tgz"),
  TAR_BZ2("BZh\\d1AY", ".tar.bz2", ".tbz2", ".tbz"),
  TAR_XZ("\\xfd7zXZ", ".tar.xz", ".txz"),
  /** Known only to be refused by name, as the next is. */
  ZSTD("\\x28\\xb5\\x2f\\xfd", ".tar.zst"),
  SEVEN_ZIP("7z\\xbc\\xaf", ".7z");

  private static final int TELLING_BYTES = 512;
  private static final int BUFFER_BYTES = 64 << 10;

  /** What {@code xz -9} needs, with some room. */
  private static final int XZ_MEMORY_KIB = 80 << 10;

  private final Pattern start;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> endings;

  ArchiveFormat(String start, String... endings) {
    this.start = Pattern.compile(start, Pattern.DOTALL);
    this.endings = List.of(endings);
  }

  /** Empty if it is no archive. The content decides, since downloads are often misnamed. */
  static Optional<ArchiveFormat> of(Path file) {
    String head = Files.isRegularFile(file) ? headOf(file) : "";
    return Arrays.stream(values())
        .filter(format -> format.start.matcher(head).lookingAt())
        .findFirst()
        .or(
            () ->
                Arrays.stream(values())
                    .filter(format -> format.endingOf(file).isPresent())
                    .findFirst());
  }

  /** For what must be an archive. The oldest tar has no mark. */
  static ArchiveFormat ofContent(Path archive) {
    return of(archive).orElse(TAR);
  }

  private static String headOf(Path file) {
    try (InputStream content = Files.newInputStream(file)) {
      return new String(content.readNBytes(TELLING_BYTES), ISO_8859_1);
    } catch (IOException e) {
      // Whoever reads it next says what is wrong.
      return "";
    }
  }

  /** The archive's name without its ending. */
  static String stem(Path archive) {
    String name = archive.getFileName().toString();
    return Arrays.stream(values())
        .flatMap(format -> format.endingOf(archive).stream())
        .findFirst()
        .map(ending -> name.substring(0, name.length() - ending.length()))
        .orElse(name);
  }

  private Optional<String> endingOf(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return endings.stream().filter(name::endsWith).findFirst();
  }

  void unpack(Path archive, ArchiveExtractor into) throws IOException {
    if (this == ZIP) {
      ZipEntries.unpack(archive, into);
    } else {
      try (InputStream file =
          new BufferedInputStream(Files.newInputStream(archive), BUFFER_BYTES)) {
        TarEntries.unpack(decompressed(file), into);
      }
    }
  }

  private InputStream decompressed(InputStream file) throws IOException {
    return switch (this) {
      case TAR, ZIP -> file;
      case TAR_GZ -> new GZIPInputStream(file, BUFFER_BYTES);
      case TAR_BZ2 -> new BZip2CompressorInputStream(file, true);
      case TAR_XZ ->
          XZCompressorInputStream.builder()
              .setInputStream(file)
              .setDecompressConcatenated(true)
              .setMemoryLimitKiB(XZ_MEMORY_KIB)
              .get();
      case ZSTD, SEVEN_ZIP ->
          throw new IOException(
              "%s is not supported; use zip, tar, tar.gz, tar.bz2 or tar.xz"
                  .formatted(endings.get(0).substring(1)));
    };
  }
}
