package dev.orrery.persistence.hosted;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.DatabaseBackend;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.postgres.PostgresBackend;
import dev.orrery.persistence.store.SchemaMigrator;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** An H2 database behind an application's {@link DataSource}. Its settings stay as they are. */
public final class DataSourceBackend implements DatabaseBackend {
  private static final String NAME = "the application's database";

  private final DataSource source;

  /** H2 closes a database with its last connection. */
  private @Nullable SqlConnection keptOpen;

  private DataSourceBackend(DataSource source) {
    this.source = source;
  }

  /** Opens it as H2 or as PostgreSQL, whichever it is. */
  public static Database open(DataSource source) {
    DataSourceBackend h2 = new DataSourceBackend(source);
    AtomicReference<String> product = new AtomicReference<>("");
    Database.runOnOwnThread(
        h2,
        () -> {
          try (Connection connection = source.getConnection()) {
            product.set(connection.getMetaData().getDatabaseProductName());
          }
        });
    return new Database(
        switch (String.valueOf(product.get())) {
          case "H2" -> h2;
          case "PostgreSQL" -> PostgresBackend.behind(source, NAME);
          default ->
              throw Refusal.unsupported(product + " is not supported; PostgreSQL and H2 are");
        });
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void open() throws SQLException {
    Connection connection = connect();
    try {
      SqlConnection sql = new SqlConnection(connection);
      requireDurable(connection.getMetaData(), sql);
      // H2 commits each change of a table by itself, but this keeps a migration's rows together.
      connection.setAutoCommit(false);
      SchemaMigrator.migrate(sql, name(), script -> script);
      connection.setAutoCommit(true);
      sync(sql);
      keptOpen = sql;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static void requireDurable(DatabaseMetaData database, SqlConnection sql)
      throws SQLException {
    String delay =
        "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'WRITE_DELAY'";
    if (!database.getURL().startsWith("jdbc:h2:mem:") && sql.number(delay) != 0) {
      throw Refusal.unsupported("H2 may lose acknowledged events unless its URL has WRITE_DELAY=0");
    }
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = source.getConnection();
    connection.setAutoCommit(true);
    return connection;
  }

  @Override
  public void sync(SqlConnection sql) throws SQLException {
    sql.update("CHECKPOINT SYNC");
  }

  @Override
  public void close() throws SQLException {
    Objects.requireNonNull(keptOpen).close();
  }
}
