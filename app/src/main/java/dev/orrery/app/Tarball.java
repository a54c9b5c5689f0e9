package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Packs a blueprint's files. */
public final class Tarball {
  private Tarball() {}

  /**
   * Writes a {@code tar.gz} with one top folder. If some names begin with {@code ../}, all lie so
   * many folders deeper.
   *
   * @return the folder in it that the names count from
   */
  public static String write(Path file, String top, Map<String, Supplier<byte[]>> files)
      throws IOException {
    long depth =
        files.keySet().stream()
            .mapToLong(name -> Stream.of(name.split("/")).takeWhile(".."::equals).count())
            .max()
            .orElse(0);
    String folder = top + "/_".repeat((int) depth);
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(
            new GZIPOutputStream(Files.newOutputStream(file)), UTF_8.name())) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.setAddPaxHeadersForNonAsciiNames(true);
      for (Map.Entry<String, Supplier<byte[]>> each : files.entrySet()) {
        byte[] content = each.getValue().get();
        TarArchiveEntry entry =
            new TarArchiveEntry(Path.of(folder, each.getKey()).normalize().toString());
        entry.setSize(content.length);
        tar.putArchiveEntry(entry);
        tar.write(content);
        tar.closeArchiveEntry();
      }
    }
    return folder;
  }
}
