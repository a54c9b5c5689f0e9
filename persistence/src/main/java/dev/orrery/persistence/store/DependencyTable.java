package dev.orrery.persistence.store;

import dev.orrery.api.Dependency;
import dev.orrery.persistence.database.RowChecksum;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.Notice;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The table {@code dependencies}, whose rows also count their notices. */
final class DependencyTable {
  static final RowChecksum CHECKSUM =
      new RowChecksum("dependencies", 3, List.of("consumer_id", "producer_id", "kind"));

  private DependencyTable() {}

  static void add(Dependency each, SqlConnection sql) throws SQLException {
    Object[] key = {each.consumerId(), each.producerId(), each.kind().label()};
    if (sql.number(
            "SELECT COUNT(*) FROM dependencies WHERE consumer_id = ? AND producer_id = ? AND kind = ?",
            key)
        == 0) {
      sql.update(
          "INSERT INTO dependencies (consumer_id, producer_id, kind, checksum) VALUES (?, ?, ?, ?)",
          key[0],
          key[1],
          key[2],
          CHECKSUM.of(key));
    }
  }

  static void removeOf(String consumerId, SqlConnection sql) throws SQLException {
    sql.update("DELETE FROM dependencies WHERE consumer_id = ?", consumerId);
  }

  /** Says how many notices it has left. Two statements, so that each can use its index. */
  static int notifyAbout(String id, SqlConnection sql) throws SQLException {
    String notify = "UPDATE dependencies SET notices = notices + 1 WHERE ";
    return sql.update(notify + "producer_id = ?", id)
        + sql.update(notify + "kind <> 'function' AND consumer_id = ?", id);
  }

  static int dismiss(Notice notice, SqlConnection sql) throws SQLException {
    return sql.update(
        "UPDATE dependencies SET notices = 0 WHERE consumer_id = ? AND producer_id = ? AND kind = ? AND notices = ?",
        notice.dependency().consumerId(),
        notice.dependency().producerId(),
        notice.dependency().kind().label(),
        notice.count());
  }

  /** The rows for which a condition holds. */
  static List<Notice> where(String condition, SqlConnection sql, Object... values)
      throws SQLException {
    String query = "SELECT * FROM dependencies WHERE %s ORDER BY consumer_id, producer_id, kind";
    return sql.list(
        query.formatted(condition), CHECKSUM.checking(DependencyTable::noticeIn), values);
  }

  private static Notice noticeIn(ResultSet row) throws SQLException {
    var kind = ColumnCodecs.labelled(Dependency.Kind.class, row.getString("kind"));
    var link = new Dependency(row.getString("consumer_id"), row.getString("producer_id"), kind);
    return new Notice(link, row.getLong("notices"));
  }
}
