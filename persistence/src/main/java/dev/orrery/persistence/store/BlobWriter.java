package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * Stores content in transactions of bounded size: many small files in one, and a large file in
 * many.
 *
 * <p>A large file's part 0 comes last, and until then the file counts as released. So what a crash
 * leaves of it is never read, and is removed like any unused content.
 */
final class BlobWriter {
  /** H2 holds a transaction in memory several times over, and other writes wait for it. */
  private static final int BYTES_AT_ONCE = 2 << 20;

  private static final int FILES_AT_ONCE = 500;
  private static final String IS_KEPT =
      """
      SELECT COUNT(*) FROM blob_parts
      WHERE digest = ? AND part = 0 AND NOT EXISTS (SELECT 1 FROM released_blobs WHERE digest = ?)
      """;

  private final Database database;

  /** In one order, so that two nodes cannot wait for each other's rows. */
  private final Map<Digest, byte[]> small = new TreeMap<>(Comparator.comparing(Digest::hex));

  private int smallBytes;

  BlobWriter(Database database) {
    this.database = database;
  }

  /** The file may not be stored until {@link #flush}. */
  Digest add(FileContent file) throws IOException {
    byte[] start;
    try (InputStream content = file.open()) {
      start = content.readNBytes(BYTES_AT_ONCE + 1);
    }
    if (start.length > BYTES_AT_ONCE) {
      return addLarge(file);
    }
    Digest digest = Digest.of(start);
    small.put(digest, start);
    smallBytes += start.length;
    if (smallBytes >= BYTES_AT_ONCE || small.size() >= FILES_AT_ONCE) {
      flush();
    }
    return digest;
  }

  void flush() {
    Map<Digest, List<byte[]>> missing = new LinkedHashMap<>();
    for (Digest digest : database.read(sql -> notKept(small.keySet(), sql))) {
      missing.put(digest, CompressedParts.split(Objects.requireNonNull(small.get(digest))));
    }
    small.clear();
    smallBytes = 0;
    if (!missing.isEmpty()) {
      database.write(
          sql -> {
            for (Map.Entry<Digest, List<byte[]>> each : missing.entrySet()) {
              SqlBlobRemoval.cancel(each.getKey().hex(), sql);
              insert(each.getKey(), 0, each.getValue(), sql);
            }
            return true;
          });
    }
  }

  private Digest addLarge(FileContent file) throws IOException {
    MessageDigest hash = Digest.newHash();
    List<Long> sums = new ArrayList<>();
    try (InputStream content = file.open()) {
      for (byte[] part = next(content); part.length > 0; part = next(content)) {
        hash.update(part);
        sums.add(sumOf(part));
      }
    }
    Digest digest = Digest.of(hash);
    if (!database.read(sql -> notKept(List.of(digest), sql)).isEmpty()) {
      try (InputStream content = file.open()) {
        writeLarge(digest, content, sums);
      }
    }
    return digest;
  }

  private void writeLarge(Digest digest, InputStream content, List<Long> sums) throws IOException {
    byte[] first = deflateNext(content, sums.get(0));
    int step = BYTES_AT_ONCE / CompressedParts.PART_BYTES;
    for (int start = 1; start < sums.size(); start += step) {
      List<byte[]> parts = new ArrayList<>();
      for (long sum : sums.subList(start, Math.min(start + step, sums.size()))) {
        parts.add(deflateNext(content, sum));
      }
      int from = start;
      database.write(
          sql -> {
            SqlBlobRemoval.renew(digest.hex(), Optional.empty(), Instant.now(), sql);
            return insert(digest, from, parts, sql);
          });
    }
    database.write(
        sql -> {
          SqlBlobRemoval.cancel(digest.hex(), sql);
          insert(digest, 0, List.of(first), sql);
          if (BlobReader.count(digest, sql) != sums.size()) {
            throw new Refusal(
                Refusal.Reason.UNAVAILABLE, "a file took too long to store; upload it again");
          }
          return true;
        });
  }

  /** No part may be stored under the digest of other content. */
  private static byte[] deflateNext(InputStream content, long sum) throws IOException {
    byte[] part = next(content);
    if (sumOf(part) != sum) {
      throw new IOException("a file changed while it was being stored");
    }
    return CompressedParts.deflate(part, 0, part.length);
  }

  private static byte[] next(InputStream content) throws IOException {
    byte[] part = new byte[CompressedParts.PART_BYTES];
    int length = content.readNBytes(part, 0, part.length);
    return length == part.length ? part : Arrays.copyOf(part, length);
  }

  private static long sumOf(byte[] part) {
    CRC32C sum = new CRC32C();
    sum.update(part);
    return sum.getValue();
  }

  private static List<Digest> notKept(Collection<Digest> digests, SqlConnection sql)
      throws SQLException {
    List<Digest> missing = new ArrayList<>();
    for (Digest digest : digests) {
      if (sql.number(IS_KEPT, digest.hex(), digest.hex()) == 0) {
        missing.add(digest);
      }
    }
    return missing;
  }

  /** Adds those of the parts that are not there, which are numbered from {@code first}. */
  private static boolean insert(Digest digest, int first, List<byte[]> parts, SqlConnection sql)
      throws SQLException {
    List<Integer> present =
        sql.list(
            "SELECT part FROM blob_parts WHERE digest = ? AND part BETWEEN ? AND ?",
            row -> row.getInt(1),
            digest.hex(),
            first,
            first + parts.size() - 1);
    for (int part = first; part < first + parts.size(); part++) {
      if (!present.contains(part)) {
        sql.update(
            "INSERT INTO blob_parts (digest, part, deflated) VALUES (?, ?, ?)",
            digest.hex(),
            part,
            parts.get(part - first));
      }
    }
    return true;
  }
}
