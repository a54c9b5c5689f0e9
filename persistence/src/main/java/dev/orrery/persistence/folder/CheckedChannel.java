package dev.orrery.persistence.folder;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.h2.store.fs.FileBaseDefault;

/**
 * H2's file, in which every chunk gets a {@link ChunkFooter checksum}, and no page is read from one
 * that does not fit it. That covers indexes and H2's own tables, whose damage would hide rows.
 *
 * <p>A chunk is checked when it is first read. From then on, a sum of each block stands for it.
 */
final class CheckedChannel extends FileBaseDefault {
  static final int BLOCK_BYTES = 4096;

  /** The file's two headers, which H2 checks itself. */
  private static final int HEADER_BLOCKS = 2;

  /** Bytes that are not those that were written. */
  static final class Mismatch extends IOException {
    private Mismatch(int firstBlock, int endBlock) {
      super(
          "bytes %d to %d do not fit their checksum"
              .formatted(positionOf(firstBlock), positionOf(endBlock)));
    }
  }

  private final FileChannel file;
  private final Consumer<FileChannel> whenClosed;
  private final BitSet known = new BitSet();
  private int[] sums = {};

  CheckedChannel(FileChannel file, Consumer<FileChannel> whenClosed) {
    this.file = file;
    this.whenClosed = whenClosed;
  }

  @Override
  public synchronized int read(ByteBuffer target, long position) throws IOException {
    int start = target.position();
    int count = file.read(target, position);
    // H2 finds the latest state by chunks' first and last lines, and would skip one that fails.
    if (count <= 0
        || blockOf(position) < HEADER_BLOCKS
        || ChunkFooter.beginsChunk(target.slice(start, count))) {
      return count;
    }
    for (int block = blockOf(position); block <= blockOf(position + count - 1); block++) {
      if (!known.get(block)) {
        learn(block);
      }
      if (sumOf(readBlock(block)) != sums[block]) {
        throw new Mismatch(block, block + 1);
      }
    }
    return count;
  }

  /** Checks the chunk that a block lies in. What has no checksum is taken as it is. */
  private void learn(int block) throws IOException {
    int end = block;
    Optional<ChunkFooter> footer = Optional.empty();
    for (long size = file.size(); footer.isEmpty() && positionOf(end) < size && !known.get(end); ) {
      ByteBuffer bytes = readBlock(end);
      remember(end++, bytes);
      footer = ChunkFooter.ending(bytes);
    }
    int first = end - footer.map(ChunkFooter::blocks).orElse(0);
    if (first > block) {
      known.set(block, first);
    } else if (first >= HEADER_BLOCKS
        && footer.isPresent()
        && footer.get().checksum().isPresent()
        && footer.get().follows(readBlock(first))) {
      verify(first, end, footer.get().checksum().get());
    } else {
      known.set(block, end);
    }
  }

  private void verify(int first, int end, int expected) throws IOException {
    known.clear(first, end);
    CRC32C whole = new CRC32C();
    for (int block = first; block < end; block++) {
      ByteBuffer bytes = readBlock(block);
      remember(block, bytes);
      whole.update(block == end - 1 ? bytes.limit(BLOCK_BYTES - ChunkFooter.BYTES) : bytes);
    }
    if ((int) whole.getValue() != expected) {
      throw new Mismatch(first, end);
    }
    known.set(first, end);
  }

  private void remember(int block, ByteBuffer bytes) {
    if (block >= sums.length) {
      sums = Arrays.copyOf(sums, block + block / 2 + 1);
    }
    sums[block] = sumOf(bytes);
  }

  private ByteBuffer readBlock(int block) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(BLOCK_BYTES);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, positionOf(block) + bytes.position()) < 0) {
        break;
      }
    }
    return bytes.flip();
  }

  /** The CRC-32C of the remaining bytes, which stay unread. */
  static int sumOf(ByteBuffer bytes) {
    CRC32C sum = new CRC32C();
    sum.update(bytes.duplicate());
    return (int) sum.getValue();
  }

  private static int blockOf(long position) {
    return Math.toIntExact(position / BLOCK_BYTES);
  }

  private static long positionOf(int block) {
    return (long) block * BLOCK_BYTES;
  }

  @Override
  public synchronized int write(ByteBuffer source, long position) throws IOException {
    ChunkFooter.addChecksum(source);
    known.clear(blockOf(position), blockOf(position + source.remaining() + BLOCK_BYTES - 1));
    return file.write(source, position);
  }

  @Override
  protected void implTruncate(long size) throws IOException {
    known.clear(Math.min(blockOf(size), known.length()), known.length());
    file.truncate(size);
  }

  @Override
  public long size() throws IOException {
    return file.size();
  }

  @Override
  public void force(boolean metaData) throws IOException {
    file.force(metaData);
  }

  @Override
  public FileLock tryLock(long position, long size, boolean shared) throws IOException {
    return file.tryLock(position, size, shared);
  }

  @Override
  protected void implCloseChannel() throws IOException {
    whenClosed.accept(this);
    file.close();
  }
}
