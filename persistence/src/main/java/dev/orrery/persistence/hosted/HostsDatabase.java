package dev.orrery.persistence.hosted;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Backend;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.persistence.store.Schema;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The database behind an application's {@link DataSource}, whose settings are not ours to change.
 */
public final class HostsDatabase implements Backend {
  private final DataSource source;

  /** H2 closes a database with its last connection. */
  private @Nullable Sql anchor;

  private HostsDatabase(DataSource source) {
    this.source = source;
  }

  public static Database open(DataSource source) {
    return new Database(new HostsDatabase(source));
  }

  @Override
  public String name() {
    return "the application's database";
  }

  @Override
  public void open() throws SQLException {
    Connection connection = connect();
    try {
      Sql sql = new Sql(connection);
      requireDurable(connection.getMetaData(), sql);
      Schema.migrate(sql, name());
      sync(sql);
      anchor = sql;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static void requireDurable(DatabaseMetaData database, Sql sql) throws SQLException {
    if (!database.getDatabaseProductName().equals("H2")) {
      throw new Refusal(
          Refusal.Reason.UNSUPPORTED,
          database.getDatabaseProductName() + " is not supported; H2 is");
    }
    String delay =
        "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";
    if (!database.getURL().startsWith("jdbc:h2:mem:") && sql.number(delay) != 0) {
      throw new Refusal(
          Refusal.Reason.UNSUPPORTED,
          "H2 may lose acknowledged events unless its URL has WRITE_DELAY=0");
    }
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = source.getConnection();
    connection.setAutoCommit(true);
    return connection;
  }

  @Override
  public void sync(Sql sql) throws SQLException {
    sql.update("CHECKPOINT SYNC");
  }

  @Override
  public Refusal explain(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    // The lines after the first hold the statement.
    String why = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    return new Refusal(Refusal.Reason.UNAVAILABLE, name() + " failed: " + why, failure);
  }

  @Override
  public void close() throws SQLException {
    Objects.requireNonNull(anchor).close();
  }
}
