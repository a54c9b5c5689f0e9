package dev.orrery.persistence.folder;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Optional;

/**
 * How far the database file has come, as the lock file keeps it. H2 opens a file whose latest
 * chunks are missing or damaged as it was at some earlier time, and says nothing.
 *
 * @param closings how often the store was closed after a change, which it also counts itself
 * @param file when H2 made the file; a compaction makes another, and starts the versions again
 * @param version H2's number for the latest synced commit
 */
record FileVersion(long closings, long file, long version) {
  static final FileVersion NONE = new FileVersion(0, 0, 0);
  static final int BYTES = 3 * Long.BYTES + Integer.BYTES;

  /** Whether the file that was found lacks commits that it has had. */
  boolean isAheadOf(FileVersion found) {
    return found.file == file && found.version < version;
  }

  /** None if the bytes are damaged. */
  static Optional<FileVersion> decode(ByteBuffer bytes) {
    // A loss of power can leave a new file full of zeros.
    if (bytes.equals(ByteBuffer.allocate(bytes.remaining()))) {
      return Optional.of(NONE);
    }
    if (bytes.remaining() == Long.BYTES) {
      // Format 1 had only the first number.
      return Optional.of(new FileVersion(bytes.getLong(0), 0, 0));
    }
    if (bytes.remaining() != BYTES) {
      return Optional.empty();
    }
    LongBuffer numbers = bytes.asLongBuffer();
    return Optional.of(new FileVersion(numbers.get(), numbers.get(), numbers.get()))
        .filter(found -> found.encode().equals(bytes));
  }

  ByteBuffer encode() {
    ByteBuffer bytes = ByteBuffer.allocate(BYTES).putLong(closings).putLong(file).putLong(version);
    return bytes.putInt(CheckedChannel.sumOf(bytes.duplicate().flip())).flip();
  }
}
