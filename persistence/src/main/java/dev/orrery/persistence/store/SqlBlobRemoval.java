package dev.orrery.persistence.store;

import dev.orrery.api.Digest;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.BlobRemoval;
import dev.orrery.spi.storage.SealedAct;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The table {@code released_blobs}. */
record SqlBlobRemoval(Database database, boolean isShared) implements BlobRemoval {
  /** Other writes wait for each transaction. */
  private static final int BLOBS_AT_ONCE = 50;

  /** H2 holds the rows that it deletes in memory. */
  private static final int PARTS_AT_ONCE = 32;

  private static final String NEXT_KEY =
      """
      SELECT deployment_key FROM event_journal WHERE deployment_key > ?
      ORDER BY deployment_key, ordering LIMIT 1
      """;

  @Override
  public void release(Collection<Digest> content, Optional<String> owner, Instant now) {
    // In one order, so that two nodes cannot wait for each other's rows.
    List<String> digests = content.stream().map(Digest::hex).distinct().sorted().toList();
    database.writeDurably(
        sql -> {
          for (String digest : digests) {
            renew(digest, owner, now, sql);
          }
          return true;
        });
  }

  /** The row's lock keeps apart those who store and remove that content. */
  static void renew(String digest, Optional<String> owner, Instant now, SqlConnection sql)
      throws SQLException {
    long at = now.toEpochMilli();
    if (sql.update(
            "UPDATE released_blobs SET released_at = ?, owner = ? WHERE digest = ?",
            at,
            owner.orElse(null),
            digest)
        == 0) {
      sql.update(
          "INSERT INTO released_blobs (digest, released_at, owner) VALUES (?, ?, ?)",
          digest,
          at,
          owner.orElse(null));
    }
  }

  static void cancel(String digest, SqlConnection sql) throws SQLException {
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
                        new Digest(row.getString("digest")),
                        Optional.ofNullable(row.getString("owner")),
                        ColumnCodecs.instant(row, "released_at"))));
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
    for (int settled = 0; settled < content.size(); ) {
      List<Released> rest = content.subList(settled, content.size());
      settled += database.writeDurably(sql -> settleSome(rest, remove, sql));
    }
  }

  /** Says how many it has finished. Large content takes several transactions, part 0 first. */
  private static int settleSome(List<Released> content, boolean remove, SqlConnection sql)
      throws SQLException {
    int settled = 0;
    for (int extraParts = 0;
        settled < Math.min(content.size(), BLOBS_AT_ONCE) && extraParts < PARTS_AT_ONCE;
        settled++) {
      Released each = content.get(settled);
      if (take(each, sql) && remove) {
        String digest = each.digest().hex();
        long end =
            sql.number("SELECT MIN(part) FROM blob_parts WHERE digest = ?", digest) + PARTS_AT_ONCE;
        extraParts +=
            Math.max(
                0,
                sql.update("DELETE FROM blob_parts WHERE digest = ? AND part < ?", digest, end)
                    - 1);
        if (BlobReader.count(each.digest(), sql) > 0) {
          renew(digest, each.owner(), each.at(), sql);
          break;
        }
      }
    }
    return settled;
  }

  /** The row's lock holds up whoever stores that content now, who then finds it gone. */
  private static boolean take(Released released, SqlConnection sql) throws SQLException {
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
      key.filter(found -> !SealedAct.isActStream(found)).ifPresent(reader);
    }
  }

  /** H2 would walk over all rows of an equal key, so the search begins just behind it. */
  private Optional<String> keyAfter(String key) {
    return database.read(sql -> sql.first(NEXT_KEY, row -> row.getString(1), key + " "));
  }
}
