package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.support.PieceStream;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Optional;

/** Stored content of several parts, which are read one at a time. */
record BlobReader(Database database, Digest digest, int parts) implements FileContent {
  static Optional<FileContent> find(Database database, Digest digest) {
    return part(database, digest, 0)
        .map(
            first ->
                first.length < CompressedParts.PART_BYTES
                    ? FileContent.of(first)
                    : new BlobReader(database, digest, database.read(sql -> count(digest, sql))));
  }

  static int count(Digest digest, SqlConnection sql) throws SQLException {
    return (int) sql.number("SELECT COUNT(*) FROM blob_parts WHERE digest = ?", digest.hex());
  }

  @Override
  public long size() {
    return (long) (parts - 1) * CompressedParts.PART_BYTES + required(parts - 1).length;
  }

  @Override
  public InputStream open() {
    return openPart(0);
  }

  @Override
  public InputStream openAt(long offset) throws IOException {
    InputStream content = openPart(Math.toIntExact(offset / CompressedParts.PART_BYTES));
    content.skipNBytes(offset % CompressedParts.PART_BYTES);
    return content;
  }

  private InputStream openPart(int first) {
    return new PieceStream(
        CompressedParts.PART_BYTES,
        index -> first + index < parts ? required(first + index) : new byte[0]);
  }

  private byte[] required(int part) {
    return part(database, digest, part)
        .orElseThrow(() -> CompressedParts.damaged(nameOf(digest), null));
  }

  private static Optional<byte[]> part(Database database, Digest digest, int part) {
    String query = "SELECT deflated FROM blob_parts WHERE digest = ? AND part = ?";
    return database
        .read(sql -> sql.first(query, row -> row.getBytes(1), digest.hex(), part))
        .map(deflated -> CompressedParts.inflate(deflated, nameOf(digest)));
  }

  private static String nameOf(Digest digest) {
    return "the stored content " + digest;
  }
}
