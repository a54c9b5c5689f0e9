package dev.orrery.dsl.api.bundle;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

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

  private ZipDirectory() {}

  static void verify(ZipFile zip, Path packed) throws IOException {
    List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
    try (FileChannel file = FileChannel.open(packed)) {
      int stated = statedCount(file);
      if (stated != COUNT_OF_ZIP64 && stated > entries.size()) {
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

  private static int statedCount(FileChannel file) throws IOException {
    int length = (int) Math.min(file.size(), LONGEST_END_RECORD);
    ByteBuffer tail = read(file, file.size() - length, length);
    int record =
        ISO_8859_1
            .decode(tail.duplicate())
            .toString()
            .lastIndexOf(END_RECORD, length - SHORTEST_END_RECORD);
    return tail.order(LITTLE_ENDIAN).getChar(record + COUNT_IN_END_RECORD);
  }

  private static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    file.read(bytes, position);
    return bytes.flip();
  }
}
