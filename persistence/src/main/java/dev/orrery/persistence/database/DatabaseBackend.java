package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** What differs from one kind of database to another. */
public interface DatabaseBackend {
  /** Names the store in messages, as in {@code the data folder /srv/orrery}. */
  String name();

  /** Takes hold of the store and brings its schema up to date. Holds nothing if it fails. */
  void open() throws SQLException;

  Connection connect() throws SQLException;

  default SqlConnection session() throws SQLException {
    return new SqlConnection(connect());
  }

  /** Says on this connection that an engine runs on the store, alone or as one of a cluster. */
  default StoreClaim claim(boolean shared, SqlConnection sql) throws SQLException {
    if (shared) {
      throw Refusal.unsupported("a cluster needs PostgreSQL, and " + name() + " is H2");
    }
    return StoreClaim.IMPLICIT;
  }

  /** Whether it is a server, which may drop connections, go away and come back. */
  default boolean isRemote() {
    return false;
  }

  /** Whether the failure is not the work's own, so that it may succeed on a later connection. */
  default boolean isOutage(Throwable failure) {
    return false;
  }

  /** Begins a transaction of the writer's, so that {@link #openWriters} lists it. */
  default void beginWrites(SqlConnection sql) throws SQLException {}

  /** The transactions that may be adding rows now, on a database that has several writers. */
  default Set<String> openWriters(SqlConnection sql) throws SQLException {
    return Set.of();
  }

  /** Keeps other writers from appending acts until this transaction ends. */
  default void lockActs(SqlConnection sql) throws SQLException {}

  /** Lifts the time limits of a session, whose work may be slow. */
  default void allowLongWork(SqlConnection sql) throws SQLException {}

  /** Returns when all that was committed would survive a loss of power. */
  void sync(SqlConnection sql) throws SQLException;

  /** Lets go of the store, once every connection is closed. */
  void close() throws SQLException;

  /** Says in one line what a failure means. A message's further lines hold the statement. */
  default Refusal explain(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    // A batch's own message quotes its rows.
    Throwable cause =
        failure instanceof BatchUpdateException batch
            ? Objects.requireNonNullElse(batch.getNextException(), failure)
            : failure;
    return new Refusal(
        Refusal.Reason.UNAVAILABLE,
        name() + " failed: " + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
        failure);
  }
}
