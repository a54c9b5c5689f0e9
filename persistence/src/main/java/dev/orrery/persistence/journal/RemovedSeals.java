package dev.orrery.persistence.journal;

import dev.orrery.api.Digest;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealDigest;
import java.sql.SQLException;
import java.util.List;

/** The table {@code removed_seals}, by which a store's digest outlasts purges and archives. */
public final class RemovedSeals {
  private static final String SEALS =
      """
      SELECT ordering, persistence_id, sequence_number, event_ser_manifest, event_payload, ends_write
      FROM event_journal
      WHERE persistence_id = ? AND sequence_number > ? AND ordering <= ? AND event_ser_manifest = ?
      ORDER BY persistence_id, sequence_number LIMIT ?
      """;
  private static final String INSERT =
      "INSERT INTO removed_seals (ordering, deployment_key, digest) VALUES (?, ?, ?)";
  private static final String PAGE =
      """
      SELECT ordering, deployment_key, digest FROM removed_seals
      WHERE ordering > ? AND ordering <= ? ORDER BY ordering LIMIT ?
      """;

  private RemovedSeals() {}

  /** Notes a deployment's seals up to a position, in the transaction that then deletes them. */
  public static void keep(String key, long upTo, SqlConnection sql) throws SQLException {
    for (List<JournalRow> page = sealsAfter(0, key, upTo, sql);
        !page.isEmpty();
        page = sealsAfter(page.get(page.size() - 1).sequence(), key, upTo, sql)) {
      for (JournalRow row : page) {
        sql.later(INSERT, row.position(), key, SealDigest.of(row).digest().hex());
      }
      sql.flush();
    }
  }

  private static List<JournalRow> sealsAfter(
      long sequence, String key, long upTo, SqlConnection sql) throws SQLException {
    return sql.list(
        SEALS,
        row -> EventTable.row(row, false),
        key,
        sequence,
        upTo,
        SealDigest.SEAL_TYPE,
        Database.PAGE_ROWS);
  }

  static List<SealDigest> page(long after, long upTo, SqlConnection sql) throws SQLException {
    return sql.list(
        PAGE,
        row -> new SealDigest(row.getLong(1), row.getString(2), new Digest(row.getString(3))),
        after,
        upTo,
        Database.PAGE_ROWS);
  }
}
