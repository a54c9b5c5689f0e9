package dev.orrery.persistence.store;

import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.journal.RemovedSeals;
import dev.orrery.spi.storage.HistoryRemoval;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Deletes in small transactions, since other writes wait for each and H2 holds it in memory. */
record SqlHistoryRemoval(Database database) implements HistoryRemoval {
  private static final int ROWS_AT_ONCE = 2_000;

  private static final String END_OF_ROWS =
      """
      SELECT MAX(ordering) FROM (SELECT ordering FROM event_journal
        WHERE deployment_key = ? AND ordering <= ? ORDER BY deployment_key, ordering LIMIT ?) oldest
      """;
  private static final String END_OF_LINES =
      """
      SELECT MAX(ordering) FROM (SELECT ordering FROM log_lines
        WHERE execution_id = ? ORDER BY execution_id, ordering LIMIT ?) oldest
      """;

  @Override
  public void removeLogs(Collection<String> executionIds) {
    List<String> ids = List.copyOf(executionIds);
    for (int done = 0; done < ids.size(); ) {
      List<String> rest = ids.subList(done, ids.size());
      done += database.write(sql -> removeSomeLines(rest, sql));
    }
  }

  /** Says how many executions it has finished. */
  private static int removeSomeLines(List<String> ids, SqlConnection sql) throws SQLException {
    int finished = 0;
    for (int work = 0; finished < ids.size() && work < ROWS_AT_ONCE; work++) {
      String id = ids.get(finished);
      long end = sql.number(END_OF_LINES, id, ROWS_AT_ONCE);
      int removed =
          sql.update("DELETE FROM log_lines WHERE execution_id = ? AND ordering <= ?", id, end);
      work += removed;
      finished += removed < ROWS_AT_ONCE ? 1 : 0;
    }
    return finished;
  }

  @Override
  public void removeRows(String key, long upToPosition) {
    boolean more;
    do {
      more = database.writeDurably(sql -> removeSomeRows(key, upToPosition, sql));
    } while (more);
  }

  private static boolean removeSomeRows(String key, long upToPosition, SqlConnection sql)
      throws SQLException {
    sql.flush();
    long end = sql.number(END_OF_ROWS, key, upToPosition, ROWS_AT_ONCE);
    RemovedSeals.keep(key, end, sql);
    sql.update("DELETE FROM event_journal WHERE deployment_key = ? AND ordering <= ?", key, end);
    return end > 0 && end < upToPosition;
  }
}
