package dev.orrery.persistence.database;

import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One thread's connection, which is made when it is needed and replaced when it has broken. */
final class ThreadConnection {
  /** A connection that has rested for longer may have been dropped without a word. */
  private static final Duration TRUSTED_REST = Duration.ofMillis(900);

  private static final int SECONDS_TO_ANSWER = 5;

  interface Use {
    void run(SqlConnection sql) throws SQLException;
  }

  private final DatabaseBackend backend;
  private @Nullable SqlConnection sql;
  private long lastUsed;

  ThreadConnection(DatabaseBackend backend) {
    this.backend = backend;
  }

  boolean isConnected() {
    return sql != null;
  }

  void run(Use work) throws SQLException {
    if (sql != null
        && backend.isRemote()
        && System.nanoTime() - lastUsed > TRUSTED_REST.toNanos()
        && !sql.connection().isValid(SECONDS_TO_ANSWER)) {
      drop();
    }
    if (sql == null) {
      sql = backend.session();
    }
    work.run(sql);
    lastUsed = System.nanoTime();
  }

  void drop() {
    SqlConnection dropped = sql;
    sql = null;
    try {
      if (dropped != null) {
        dropped.close();
      }
    } catch (SQLException | RuntimeException broken) {
      // Whoever was using it has been told already.
    }
  }
}
