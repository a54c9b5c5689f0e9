package dev.orrery.persistence.postgres;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.database.StoreClaim;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.ThreadUtils;

/**
 * An engine's hold on a PostgreSQL database. An advisory lock keeps other engines out while its
 * connection lasts. Rows in {@code claims} outlast that: each commit adds one with its number, so
 * on a new connection the engine can tell whether its last commit took effect, whether earlier ones
 * are lost, and whether another engine has taken over, which removes them.
 */
final class PostgresClaim implements StoreClaim {
  /** Rows are added, since the versions of one row would pile up during a long backup. */
  static final String TABLE =
      """
      CREATE TABLE IF NOT EXISTS claims (token BIGINT, commits BIGINT, is_shared BOOLEAN NOT NULL,
        process_id BIGINT NOT NULL, process_start BIGINT NOT NULL, PRIMARY KEY (token, commits))
      """;

  private static final String RUNNING = PostgresBackend.LOCK.formatted(2);

  /** How long an engine that has lost its connection is given to come back. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private static final Duration POLL = Duration.ofMillis(100);
  private static final int POLLS = 30;
  private static final int ROWS_KEPT = 100;

  /** A process, on whichever machine. */
  private record Holder(long id, long start) {
    static Holder of(ProcessHandle process) {
      return new Holder(
          process.pid(), process.info().startInstant().map(Instant::toEpochMilli).orElse(0L));
    }

    /** One that has ended but is not reaped has no command line. */
    boolean runsOnThisMachine() {
      return ProcessHandle.of(id)
          .filter(process -> start != 0 && process.info().commandLine().isPresent())
          .map(Holder::of)
          .equals(Optional.of(this));
    }
  }

  private final String store;
  private final long token;
  private final boolean shared;
  private final Holder self = Holder.of(ProcessHandle.current());
  private long commits;

  /** The token is a positive number that no other storage has. */
  PostgresClaim(String store, long token, boolean shared) {
    this.store = store;
    this.token = token;
    this.shared = shared;
  }

  void take(SqlConnection sql) throws SQLException {
    moveTo(sql);
    requireLock(sql);
    List<Holder> rivals =
        sql.list(
            "SELECT DISTINCT process_id, process_start FROM claims WHERE token <> ? AND NOT (is_shared AND ?)",
            row -> new Holder(row.getLong(1), row.getLong(2)),
            token,
            shared);
    if (!rivals.isEmpty()) {
      sql.execute("SELECT pg_advisory_unlock" + mode() + RUNNING);
      awaitReturnOf(rivals);
      requireLock(sql);
    }
    sql.connection().setAutoCommit(false);
    sql.update("DELETE FROM claims WHERE token = ? OR NOT (is_shared AND ?)", token, shared);
    commit(sql);
  }

  /** They have crashed, or have only lost their connections and still run operations. */
  private void awaitReturnOf(List<Holder> rivals) {
    for (Holder rival : rivals) {
      if (!rival.equals(self) && rival.runsOnThisMachine()) {
        throw new Refusal(
            Refusal.Reason.BUSY,
            "%s is in use by another Orrery, the process %d, which has lost its connection for now"
                .formatted(store, rival.id()));
      }
    }
    ThreadUtils.sleepQuietly(GRACE);
  }

  private void requireLock(SqlConnection sql) throws SQLException {
    if (!tryLock(sql)) {
      throw new Refusal(
          Refusal.Reason.BUSY,
          store
              + (shared
                  ? " is in use by an Orrery that is in no cluster"
                  : " is in use by another Orrery; send the command there, with --server"));
    }
  }

  @Override
  public boolean renew(SqlConnection sql) throws SQLException {
    moveTo(sql);
    for (int poll = 0; poll < POLLS; poll++) {
      // In this order: once the lock is ours, nobody removes the rows.
      boolean locked = tryLock(sql);
      long found = storedCommits(sql);
      if (locked) {
        boolean tookEffect = found > commits;
        commits = found;
        return tookEffect;
      }
      ThreadUtils.sleepQuietly(POLL);
    }
    throw notYet("another session holds its lock");
  }

  private long storedCommits(SqlConnection sql) throws SQLException {
    long found = sql.number("SELECT MAX(commits) FROM claims WHERE token = ?", token);
    if (found >= commits) {
      return found;
    }
    throw new Refusal(
        Refusal.Reason.UNAVAILABLE,
        found == 0
            ? "%s was taken over by another Orrery, or replaced, while this one could not reach it. This one has stopped its operations"
                .formatted(store)
            : "%s has lost %d commits that it acknowledged, as a standby does that was not synchronous. Bring back the server that has them. If you start Orrery on this one, the operations that they recorded run again"
                .formatted(store, commits - found));
  }

  /**
   * Ends the session before this one, which the server may take for alive, and so settles its last
   * transaction. It is known by a lock on the token.
   */
  private void moveTo(SqlConnection sql) throws SQLException {
    sql.connection().setAutoCommit(true);
    // The engine uses this session every second, so a silent one is a dead engine's.
    sql.execute(PostgresBackend.setting("'30s'", "idle_session_timeout"));
    // A journal write is tried until it succeeds, which a slow one then never would.
    sql.execute(PostgresBackend.setting("'0'", "statement_timeout", "transaction_timeout"));
    for (int poll = 0; poll < POLLS; poll++) {
      if (isTrue(sql, "SELECT pg_try_advisory_lock(" + token + ")")) {
        return;
      }
      sql.execute(
          """
          SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1
            AND (classid::bigint << 32 | objid::bigint) = %d
          """
              .formatted(token));
      ThreadUtils.sleepQuietly(POLL);
    }
    throw notYet("its earlier session has not ended");
  }

  @Override
  public void commit(SqlConnection sql) throws SQLException {
    long next = commits + 1;
    if (next % ROWS_KEPT == 0) {
      sql.update("DELETE FROM claims WHERE token = ? AND commits >= ?", token, next - ROWS_KEPT);
    }
    // Both in one exchange, so that the row costs no time on the network.
    sql.update(
        "INSERT INTO claims VALUES (?, ?, ?, ?, ?); COMMIT",
        token,
        next,
        shared,
        self.id(),
        self.start());
    commits = next;
  }

  @Override
  public void release(SqlConnection sql) throws SQLException {
    sql.connection().setAutoCommit(true);
    sql.update("DELETE FROM claims WHERE token = ?", token);
    // The server ends a closed session a moment later, which may be too late for the next engine.
    sql.execute("SELECT pg_advisory_unlock" + mode() + RUNNING);
  }

  private boolean tryLock(SqlConnection sql) throws SQLException {
    return isTrue(sql, "SELECT pg_try_advisory_lock" + mode() + RUNNING);
  }

  private String mode() {
    return shared ? "_shared" : "";
  }

  private static boolean isTrue(SqlConnection sql, String query) throws SQLException {
    return sql.first(query, row -> row.getBoolean(1)).orElse(false);
  }

  private static SQLException notYet(String why) {
    return new SQLException(why, PostgresBackend.LOCK_NOT_AVAILABLE);
  }
}
