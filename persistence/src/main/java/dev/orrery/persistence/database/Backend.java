package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.Connection;
import java.sql.SQLException;

/** What differs from one kind of database to another. */
public interface Backend {
  /** Names the store in messages, as in {@code the data folder /srv/orrery}. */
  String name();

  /** Takes hold of the store and brings its schema up to date. Holds nothing if it fails. */
  void open() throws SQLException;

  Connection connect() throws SQLException;

  /** Returns when all that was committed would survive a loss of power. */
  void sync(Sql sql) throws SQLException;

  /** Says in one line what a failure means to the store's user. */
  Refusal explain(Throwable failure);

  /** Lets go of the store, once every connection is closed. */
  void close() throws SQLException;
}
