package dev.orrery.persistence.database;

import java.sql.SQLException;

/** Statements that belong together. They may be rolled back and run again. */
@FunctionalInterface
public interface SqlWork<T> {
  T run(SqlConnection sql) throws SQLException;
}
