package dev.orrery.rest.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.dsl.api.bundle.FileContent;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Packs a blueprint's files. */
public final class Tarball {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final int EXECUTE_BITS = 0111;

  private Tarball() {}

  /**
   * Writes a {@code tar.gz} with one top folder. If some names begin with {@code ../}, all lie so
   * many folders deeper.
   *
   * @return the folder in it that the names count from
   */
  public static String write(Path file, String top, Map<String, ? extends Supplier<byte[]>> files)
      throws IOException {
    long depth =
        files.keySet().stream()
            .mapToLong(name -> Stream.of(name.split("/")).takeWhile(".."::equals).count())
            .max()
            .orElse(0);
    String folder = top + "/_".repeat((int) depth);
    try (Gzip packed = new Gzip(Files.newOutputStream(file));
        var tar =
            new TarArchiveOutputStream(
                new BufferedOutputStream(packed, BUFFER_BYTES), UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.setAddPaxHeadersForNonAsciiNames(true);
      for (Map.Entry<String, ? extends Supplier<byte[]>> each : files.entrySet()) {
        FileContent content = FileContent.of(each.getValue());
        var entry = new TarArchiveEntry(Path.of(folder, each.getKey()).normalize().toString());
        entry.setSize(content.size());
        if (content.isExecutable()) {
          entry.setMode(entry.getMode() | EXECUTE_BITS);
        }
        tar.putArchiveEntry(entry);
        packed.suit(content);
        try (InputStream bytes = content.open()) {
          bytes.transferTo(tar);
        }
        tar.closeArchiveEntry();
      }
    }
    return folder;
  }

  /** A large file is mostly compressed already, and trying again would take most of the time. */
  private static final class Gzip extends GZIPOutputStream {
    private static final long LARGE_BYTES = 8 << 20;

    Gzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
    }

    void suit(FileContent next) throws IOException {
      def.setLevel(next.size() > LARGE_BYTES ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
    }
  }
}
