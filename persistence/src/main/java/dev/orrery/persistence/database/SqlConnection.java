package dev.orrery.persistence.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connection that keeps its prepared statements. One thread uses it at a time. */
public final class SqlConnection implements AutoCloseable {
  /** Makes a value of a result's current row. */
  @FunctionalInterface
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private final Optional<String> onClose;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  private final Set<PreparedStatement> batched = new LinkedHashSet<>();
  private final Queue<SqlWork<?>> lastWork = new ArrayDeque<>();

  public SqlConnection(Connection connection) {
    this(connection, Optional.empty());
  }

  /** With a statement that runs as it closes. */
  public SqlConnection(Connection connection, Optional<String> onClose) {
    this.connection = connection;
    this.onClose = onClose;
  }

  /** Runs a statement that has no parameters, without keeping it. */
  public void execute(String statement) throws SQLException {
    try (Statement once = connection.createStatement()) {
      once.execute(statement);
    }
  }

  /** Returns how many rows changed. */
  public int update(String statement, @Nullable Object... parameters) throws SQLException {
    return bind(statement, parameters).executeUpdate();
  }

  /** Leaves a statement for the next {@link #flush}, which sends many in one exchange. */
  public void later(String statement, @Nullable Object... parameters) throws SQLException {
    PreparedStatement bound = bind(statement, parameters);
    bound.addBatch();
    batched.add(bound);
  }

  public void flush() throws SQLException {
    try {
      for (PreparedStatement each : batched) {
        each.executeBatch();
      }
    } finally {
      forgetBatches();
    }
  }

  /** Leaves work for the end of the transaction, where its locks cannot cause a deadlock. */
  public void last(SqlWork<?> work) {
    lastWork.add(work);
  }

  /** Does all that was left for later. */
  public void finish() throws SQLException {
    flush();
    while (!lastWork.isEmpty()) {
      lastWork.remove().run(this);
    }
  }

  void forgetPending() throws SQLException {
    lastWork.clear();
    forgetBatches();
  }

  private void forgetBatches() throws SQLException {
    for (PreparedStatement each : batched) {
      each.clearBatch();
    }
    batched.clear();
  }

  public <T> List<T> list(String query, RowReader<T> reader, Object... parameters)
      throws SQLException {
    try (ResultSet rows = bind(query, parameters).executeQuery()) {
      List<T> values = new ArrayList<>();
      while (rows.next()) {
        values.add(reader.read(rows));
      }
      return values;
    }
  }

  /** As {@link #list}, for a query that is put together for one use, and so is not kept. */
  public <T> List<T> listOnce(String query, RowReader<T> reader, List<?> parameters)
      throws SQLException {
    try {
      return list(query, reader, parameters.toArray());
    } finally {
      discard(query);
    }
  }

  /** As {@link #update}, for such a statement. */
  public void updateOnce(String statement, List<?> parameters) throws SQLException {
    try {
      update(statement, parameters.toArray());
    } finally {
      discard(statement);
    }
  }

  private void discard(String text) throws SQLException {
    PreparedStatement statement = prepared.remove(text);
    if (statement != null) {
      statement.close();
    }
  }

  public <T> Optional<T> first(String query, RowReader<T> reader, Object... parameters)
      throws SQLException {
    try (ResultSet rows = bind(query, parameters).executeQuery()) {
      return rows.next() ? Optional.of(reader.read(rows)) : Optional.empty();
    }
  }

  /** The number that a query of one row and one column gives; zero for null. */
  public long number(String query, Object... parameters) throws SQLException {
    return first(query, row -> row.getLong(1), parameters).orElse(0L);
  }

  public Connection connection() {
    return connection;
  }

  private PreparedStatement bind(String text, @Nullable Object[] parameters) throws SQLException {
    PreparedStatement statement = prepared.get(text);
    if (statement == null) {
      statement = connection.prepareStatement(text);
      prepared.put(text, statement);
    }
    for (int i = 0; i < parameters.length; i++) {
      // PostgreSQL has no NUL in text. JSON and bytes escape it, so only names and messages change.
      statement.setObject(
          i + 1,
          parameters[i] instanceof String words ? words.replace('\0', '\u2400') : parameters[i]);
    }
    return statement;
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      if (onClose.isPresent()) {
        connection.setAutoCommit(false);
        connection.rollback();
        connection.setAutoCommit(true);
        execute(onClose.get());
      }
    }
  }
}
