package dev.orrery.persistence.journal;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.SealDigest;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** All of {@code event_journal}, in order of position. */
public final class SqlJournal implements Journal {
  /** Only an instance's stream has another name than its key. */
  private static final String RANGE =
      " FROM event_journal WHERE ordering > ? AND ordering <= ? AND (? OR persistence_id = deployment_key) ORDER BY ordering LIMIT ?";

  private static final String PAGE =
      "SELECT ordering, persistence_id, sequence_number, event_ser_manifest, event_payload, ends_write, checksum"
          + RANGE;
  private static final String SIZES = "SELECT ordering, OCTET_LENGTH(event_payload)" + RANGE;
  private static final String LAST_BEFORE =
      """
      SELECT ordering, persistence_id, sequence_number, event_ser_manifest, event_payload, ends_write, checksum
      FROM event_journal WHERE deployment_key = ? AND ordering < ? AND event_ser_manifest = ?
      ORDER BY deployment_key DESC, ordering DESC LIMIT 1
      """;
  private static final String FIRST =
      """
      SELECT ordering, persistence_id, sequence_number, event_ser_manifest, event_payload, ends_write, checksum
      FROM event_journal WHERE deployment_key = ? ORDER BY deployment_key, ordering LIMIT 1
      """;
  private static final long PAGE_BYTES = 4 << 20;

  /** Longer than PostgreSQL lets a frozen node's transaction stay open. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private static final Duration LONGEST_PAUSE = Duration.ofMillis(100);

  private record Size(long position, long bytes) {}

  private final Database database;
  private final boolean checked;
  private final AtomicLong safe = new AtomicLong();
  private final AtomicLong safeLine = new AtomicLong();

  public SqlJournal(Database database, boolean checked) {
    this.database = database;
    this.checked = checked;
  }

  @Override
  public long safePosition() {
    return safeEndOf("event_journal", safe);
  }

  /** The same, for the numbers of log lines. */
  public long safeLineNumber() {
    return safeEndOf("log_lines", safeLine);
  }

  private long safeEndOf(String table, AtomicLong known) {
    long highest = database.read(sql -> sql.number("SELECT MAX(ordering) FROM " + table));
    if (highest > known.get()) {
      if (database.backend().isRemote()) {
        awaitOpenWriters();
      } else {
        // The one writer comes to this only after it has synced what was just read.
        database.write(sql -> true);
      }
    }
    return known.accumulateAndGet(highest, Math::max);
  }

  /** Whoever holds a lower position than a committed one began to write before that commit. */
  private void awaitOpenWriters() {
    Set<String> open = new HashSet<>(database.read(database.backend()::openWriters));
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    for (long pause = 1; !open.isEmpty(); pause = Math.min(2 * pause, LONGEST_PAUSE.toMillis())) {
      if (System.nanoTime() - deadline > 0) {
        throw new Refusal(
            Refusal.Reason.UNAVAILABLE, "a write to " + database.name() + " does not end");
      }
      LockSupport.parkNanos(Duration.ofMillis(pause).toNanos());
      open.retainAll(database.read(database.backend()::openWriters));
    }
  }

  @Override
  public List<JournalRow> rows(long after, long upTo) {
    return page(after, upTo, true, row -> EventTable.row(row, checked));
  }

  @Override
  public List<JournalRow> rowsOfDeployments(long after, long upTo) {
    return page(after, upTo, false, row -> EventTable.row(row, checked));
  }

  /** See {@link Projections#events}. */
  public List<Projections.CheckedRow> checkedRows(long after, long upTo, boolean withInstances) {

    return page(after, upTo, withInstances, SqlJournal::checkedRow);
  }

  private static Projections.CheckedRow checkedRow(ResultSet result) throws SQLException {
    try {
      return new Projections.CheckedRow(EventTable.row(result, true), true);
    } catch (Refusal damaged) {
      return new Projections.CheckedRow(EventTable.row(result, false), false);
    }
  }

  private <T> List<T> page(
      long after, long upTo, boolean withInstances, SqlConnection.RowReader<T> reader) {
    return database.read(
        sql -> {
          // A purge between the two statements may empty the page that was measured.
          for (long from = after; from < upTo; ) {
            long end = endOfPage(from, upTo, withInstances, sql);
            List<T> rows = sql.list(PAGE, reader, from, end, withInstances, Database.PAGE_ROWS);
            if (!rows.isEmpty()) {
              return rows;
            }
            from = end;
          }
          return List.of();
        });
  }

  /** A thousand large events would not fit the heap. */
  private static long endOfPage(long after, long upTo, boolean withInstances, SqlConnection sql)
      throws SQLException {
    long bytes = 0;
    for (Size size :
        sql.list(
            SIZES,
            row -> new Size(row.getLong(1), row.getLong(2)),
            after,
            upTo,
            withInstances,
            Database.PAGE_ROWS)) {
      bytes += size.bytes();
      if (bytes >= PAGE_BYTES) {
        return size.position();
      }
    }
    return upTo;
  }

  @Override
  public Optional<JournalRow> lastBefore(long position, String key, String type) {
    return database.read(
        sql -> sql.first(LAST_BEFORE, row -> EventTable.row(row, checked), key, position, type));
  }

  @Override
  public Optional<JournalRow> firstOf(String key) {
    return database.read(sql -> sql.first(FIRST, row -> EventTable.row(row, checked), key));
  }

  @Override
  public List<SealDigest> removedSeals(long after, long upTo) {
    return database.read(sql -> RemovedSeals.page(after, upTo, sql));
  }

  @Override
  public Journal unchecked() {
    return new SqlJournal(database, false);
  }

  @Override
  public void append(Act act) {
    database.writeDurably(
        sql -> {
          ActTable.appendLast(act, database.backend(), sql);
          return true;
        });
  }
}
