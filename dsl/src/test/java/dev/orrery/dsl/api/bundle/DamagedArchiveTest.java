package dev.orrery.dsl.api.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged archive is refused, or gives exactly what was packed. */
class DamagedArchiveTest {
  private static final Map<String, String> FILES =
      new TreeMap<>(Map.of("a.yaml", "size: 100", "create.sh", "echo made", "z.sh", "echo gone"));
  private static final int ROUNDS = Integer.getInteger("flips", 150);
  private static final int TAR_RECORD = 512;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"zip", "tgz", "tbz2", "tar"})
  void aFlippedBitOrACutIsNoticed(String ending) throws IOException {
    Path archive = folder.resolve("shop." + ending);
    pack(archive, ending);
    byte[] whole = Files.readAllBytes(archive);
    assertThat(unpack(archive)).isEqualTo(FILES);
    Random random = new Random(1);
    for (int round = 0; round < ROUNDS; round++) {
      int at = random.nextInt(whole.length);
      boolean cut = round % 5 == 0;
      if (!cut && ending.equals("tar") && at / TAR_RECORD % 2 == 1) {
        // A plain tar has a checksum of each header, and none of the content.
        at -= TAR_RECORD;
      }
      byte[] damaged = Arrays.copyOf(whole, cut ? at : whole.length);
      if (!cut) {
        damaged[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      }
      Files.write(archive, damaged);
      try {
        assertThat(unpack(archive)).as("round %d, at %d", round, at).isEqualTo(FILES);
      } catch (BundleException refusal) {
        assertThat(refusal).hasMessageContaining("shop." + ending);
      }
    }
  }

  private static Map<String, String> unpack(Path archive) {
    Map<String, String> files = new TreeMap<>();
    PluginArchive.read(archive).files().forEach((name, b) -> files.put(name, new String(b, UTF_8)));
    return files;
  }

  /** With the least compression, so that a flip leaves a stream that can be read. */
  private static void pack(Path archive, String ending) throws IOException {
    try (OutputStream file = Files.newOutputStream(archive)) {
      switch (ending) {
        case "zip" -> zip(file);
        case "tbz2" -> tar(new BZip2CompressorOutputStream(file, 1));
        case "tar" -> tar(file);
        default ->
            tar(
                new GZIPOutputStream(file) {
                  {
                    def.setLevel(Deflater.NO_COMPRESSION);
                  }
                });
      }
    }
  }

  private static void zip(OutputStream file) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(file)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, String> each : FILES.entrySet()) {
        zip.putNextEntry(new ZipEntry(each.getKey()));
        zip.write(each.getValue().getBytes(UTF_8));
      }
    }
  }

  private static void tar(OutputStream file) throws IOException {
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(file)) {
      for (Map.Entry<String, String> each : FILES.entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(each.getKey());
        entry.setSize(each.getValue().length());
        entry.setModTime(0);
        tar.putArchiveEntry(entry);
        tar.write(each.getValue().getBytes(UTF_8));
        tar.closeArchiveEntry();
      }
    }
  }
}
