package dev.orrery.persistence.store;

import dev.orrery.api.Refusal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Large content, compressed, and in parts: H2 writes a row again when its neighbour changes. */
final class CompressedParts {
  static final int PART_BYTES = 256 * 1024;
  private static final int SAMPLE_BYTES = 8 * 1024;
  private static final int BUFFER_BYTES = 16 * 1024;

  private CompressedParts() {}

  /** The name is that of the content, for a refusal. */
  static byte[] inflate(byte[] part, String name) {
    try (InputStream inflating = new InflaterInputStream(new ByteArrayInputStream(part))) {
      return inflating.readAllBytes();
    } catch (IOException e) {
      throw damaged(name, e);
    }
  }

  static Refusal damaged(String name, @Nullable Throwable cause) {
    return new Refusal(
        Refusal.Reason.DAMAGED, name + " is damaged; restore a backup to a new store", cause);
  }

  /** Empty content has one part too. */
  static List<byte[]> split(byte[] content) {
    List<byte[]> parts = new ArrayList<>();
    int start = 0;
    do {
      int length = Math.min(PART_BYTES, content.length - start);
      parts.add(deflate(content, start, length));
      start += length;
    } while (start < content.length);
    return parts;
  }

  /** Where a sample does not shrink, the part is stored as it is, which is many times quicker. */
  static byte[] deflate(byte[] content, int start, int length) {
    boolean packed =
        length == PART_BYTES
            && deflate(content, start, SAMPLE_BYTES, Deflater.BEST_SPEED).length >= SAMPLE_BYTES;
    return deflate(content, start, length, packed ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED);
  }

  private static byte[] deflate(byte[] content, int start, int length, int level) {
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(level);
    try (OutputStream deflating = new DeflaterOutputStream(deflated, deflater, BUFFER_BYTES)) {
      deflating.write(content, start, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return deflated.toByteArray();
  }
}
