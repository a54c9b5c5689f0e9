package dev.orrery.dsl.api.bundle;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/**
 * A zip's list of entries has no checksum, and the library ends it at the first that it cannot
 * read. The names and their number stand in the file twice, so damage shows.
 */
final class ZipDirectory {
  private static final int NAME_IN_HEADER = 30;
  private static final String END_RECORD = "PK\5\6";
  private static final int COUNT_IN_END_RECORD = 10;
  private static final int SHORTEST_END_RECORD = 22;
  private static final int LONGEST_END_RECORD = SHORTEST_END_RECORD + 0xFFFF;
  private static final int COUNT_OF_ZIP64 = 0xFFFF;
  private static final String ZIP64_RECORD = "PK\6\6";
  private static final int COUNT_IN_ZIP64_RECORD = 32;

  private ZipDirectory() {}

  static void verify(List<ZipArchiveEntry> entries, long stated, Path packed) throws IOException {
    try (FileChannel file = FileChannel.open(packed)) {
      if (stated > entries.size()) {
        throw new ZipException("it is damaged: its list of entries is cut short");
      }
      for (ZipArchiveEntry entry : entries) {
        byte[] name = entry.getRawName();
        if (!read(file, entry.getLocalHeaderOffset() + NAME_IN_HEADER, name.length)
            .equals(ByteBuffer.wrap(name))) {
          throw new ZipException("it is damaged: " + entry.getName() + " has two names");
        }
      }
    }
  }

  /** How many entries the archive says that it has. */
  static long statedCount(Path packed) throws IOException {
    try (FileChannel file = FileChannel.open(packed)) {
      int length = (int) Math.min(file.size(), LONGEST_END_RECORD);
      ByteBuffer tail = read(file, file.size() - length, length).order(LITTLE_ENDIAN);
      String text = ISO_8859_1.decode(tail.duplicate()).toString();
      int record = text.lastIndexOf(END_RECORD, length - SHORTEST_END_RECORD);
      if (record < 0) {
        throw new ZipException("it is cut short, or no zip archive");
      }
      int count = tail.getChar(record + COUNT_IN_END_RECORD);
      int zip64 = text.lastIndexOf(ZIP64_RECORD, record - COUNT_IN_ZIP64_RECORD - Long.BYTES);
      return count == COUNT_OF_ZIP64 && zip64 >= 0
          ? tail.getLong(zip64 + COUNT_IN_ZIP64_RECORD)
          : count;
    }
  }

  private static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    file.read(bytes, position);
    return bytes.flip();
  }
}
