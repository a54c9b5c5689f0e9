package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.spi.storage.Blobs;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The table {@code blob_parts}. */
final class SqlBlobs implements Blobs {
  private static final String KEPT_PARTS =
      """
      SELECT COUNT(*) FROM blob_parts
      WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM released_blobs WHERE digest = ?)
      """;

  private final Database database;

  SqlBlobs(Database database) {
    this.database = database;
  }

  @Override
  public Digest put(byte[] content) {
    Digest digest = Digest.of(content);
    if (!database.read(sql -> sql.number(KEPT_PARTS, digest.hex(), digest.hex()) > 0)) {
      List<byte[]> parts = Deflated.split(content);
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
    return Deflated.join(parts, "the stored content " + digest);
  }

  /** Each part ends with zlib's checksum. */
  static void verifyPart(ResultSet row) throws SQLException {
    var unused =
        Deflated.join(
            List.of(row.getBytes("deflated")), "the stored content " + row.getString("digest"));
  }

  private static boolean exists(Digest digest, Sql sql) throws SQLException {
    return sql.number("SELECT COUNT(*) FROM blob_parts WHERE digest = ?", digest.hex()) > 0;
  }

  private static boolean insert(Digest digest, List<byte[]> parts, Sql sql) throws SQLException {
    SqlBlobRemoval.cancel(digest.hex(), sql);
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
}
