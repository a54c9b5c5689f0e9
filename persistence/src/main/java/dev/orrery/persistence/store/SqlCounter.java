package dev.orrery.persistence.store;

import dev.orrery.persistence.database.SqlConnection;
import java.sql.SQLException;

/** A named number that only rises. It is made on first use, at {@code start}. */
public record SqlCounter(String name, long start) {
  public long read(SqlConnection sql) throws SQLException {
    return sql.first("SELECT reached FROM counters WHERE name = ?", row -> row.getLong(1), name)
        .orElse(start);
  }

  /** Returns the new value. */
  public long add(long amount, SqlConnection sql) throws SQLException {
    if (sql.update("UPDATE counters SET reached = reached + ? WHERE name = ?", amount, name) == 0) {
      sql.update("INSERT INTO counters (name, reached) VALUES (?, ?)", name, start + amount);
    }
    return read(sql);
  }
}
