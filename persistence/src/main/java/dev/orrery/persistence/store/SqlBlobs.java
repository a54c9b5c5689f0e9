package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.spi.storage.Blobs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterOutputStream;

/** Blobs, compressed, and in parts: H2 writes a row again when its neighbour changes. */
final class SqlBlobs implements Blobs {
  private static final int PART_BYTES = 256 * 1024;
  private static final int BUFFER_BYTES = 16 * 1024;

  private final Database database;

  SqlBlobs(Database database) {
    this.database = database;
  }

  @Override
  public Digest put(byte[] content) {
    Digest digest = Digest.of(content);
    if (!database.read(sql -> exists(digest, sql))) {
      List<byte[]> parts = split(content);
      database.write(sql -> insert(digest, parts, sql));
    }
    return digest;
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    List<byte[]> parts =
        database.read(
            sql ->
                sql.list(
                    "SELECT deflated FROM blob_parts WHERE digest = ? ORDER BY digest, part",
                    row -> row.getBytes(1),
                    digest.hex()));
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      try (OutputStream inflating = new InflaterOutputStream(content)) {
        inflating.write(part);
      } catch (IOException e) {
        throw new Refusal(
            Refusal.Reason.UNAVAILABLE, "the stored content " + digest + " is damaged", e);
      }
    }
    return Optional.of(content.toByteArray());
  }

  private static boolean exists(Digest digest, Sql sql) throws SQLException {
    return sql.number("SELECT COUNT(*) FROM blob_parts WHERE digest = ?", digest.hex()) > 0;
  }

  private static boolean insert(Digest digest, List<byte[]> parts, Sql sql) throws SQLException {
    if (exists(digest, sql)) {
      return false;
    }
    for (int part = 0; part < parts.size(); part++) {
      sql.update(
          "INSERT INTO blob_parts (digest, part, deflated) VALUES (?, ?, ?)",
          digest.hex(),
          part,
          parts.get(part));
    }
    return true;
  }

  /** Empty content has one part too. */
  private static List<byte[]> split(byte[] content) {
    List<byte[]> parts = new ArrayList<>();
    int start = 0;
    do {
      int length = Math.min(PART_BYTES, content.length - start);
      parts.add(deflate(content, start, length));
      start += length;
    } while (start < content.length);
    return parts;
  }

  private static byte[] deflate(byte[] content, int start, int length) {
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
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
