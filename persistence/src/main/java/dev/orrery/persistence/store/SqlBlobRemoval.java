package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.spi.storage.BlobRemoval;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The table {@code released_blobs}. */
record SqlBlobRemoval(Database database, boolean isShared) implements BlobRemoval {
  /** Other writes wait for each transaction. */
  private static final int BLOBS_AT_ONCE = 200;

  private static final String NEXT_KEY =
      """
      SELECT deployment_key FROM event_journal WHERE deployment_key > ?
      ORDER BY deployment_key, ordering LIMIT 1
      """;

  @Override
  public void release(Collection<Digest> content, Instant now) {
    // In one order, so that two nodes cannot wait for each other's rows.
    List<String> digests = content.stream().map(Digest::hex).distinct().sorted().toList();
    database.writeDurably(
        sql -> {
          for (String digest : digests) {
            cancel(digest, sql);
            sql.update(
                "INSERT INTO released_blobs (digest, released_at) VALUES (?, ?)",
                digest,
                now.toEpochMilli());
          }
          return true;
        });
  }

  static void cancel(String digest, Sql sql) throws SQLException {
    sql.update("DELETE FROM released_blobs WHERE digest = ?", digest);
  }

  @Override
  public List<Released> released() {
    return database.read(
        sql ->
            sql.list(
                "SELECT * FROM released_blobs ORDER BY digest",
                row ->
                    new Released(
                        new Digest(row.getString("digest")), Columns.instant(row, "released_at"))));
  }

  @Override
  public void keep(List<Released> content) {
    settle(content, false);
  }

  @Override
  public void remove(List<Released> content) {
    settle(content, true);
  }

  private void settle(List<Released> content, boolean remove) {
    for (int start = 0; start < content.size(); start += BLOBS_AT_ONCE) {
      List<Released> some = content.subList(start, Math.min(start + BLOBS_AT_ONCE, content.size()));
      database.writeDurably(
          sql -> {
            for (Released each : some) {
              if (take(each, sql) && remove) {
                sql.update("DELETE FROM blob_parts WHERE digest = ?", each.digest().hex());
              }
            }
            return true;
          });
    }
  }

  /** The row's lock holds up whoever stores that content now, who then finds it gone. */
  private static boolean take(Released released, Sql sql) throws SQLException {
    return sql.update(
            "DELETE FROM released_blobs WHERE digest = ? AND released_at = ?",
            released.digest().hex(),
            released.at().toEpochMilli())
        > 0;
  }

  /** It steps through the index from key to key, and so reads no deployment's other rows. */
  @Override
  public void readDeploymentKeys(Consumer<String> reader) {
    for (Optional<String> key = keyAfter(""); key.isPresent(); key = keyAfter(key.get())) {
      reader.accept(key.get());
    }
  }

  /** H2 would walk over all rows of an equal key, so the search begins just behind it. */
  private Optional<String> keyAfter(String key) {
    return database.read(sql -> sql.first(NEXT_KEY, row -> row.getString(1), key + " "));
  }
}
