package dev.orrery.persistence.postgres;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Backend;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.persistence.store.Schema;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.postgresql.Driver;

/** A PostgreSQL database. Its advisory locks are per schema, as the tables are. */
public final class Postgres implements Backend {
  private static final String LOCK = "(hashtext('orrery ' || current_schema()), %d)";
  private static final String MIGRATING = LOCK.formatted(1);
  private static final String RUNNING = LOCK.formatted(2);

  private static final String FOR_THE_POOL =
      "SELECT pg_advisory_unlock_all(); RESET idle_in_transaction_session_timeout; RESET synchronous_commit";

  private interface Connector {
    Connection connect() throws SQLException;
  }

  private final Connector connector;
  private final String name;
  private final Optional<String> farewell;

  private Postgres(Connector connector, String name, Optional<String> farewell) {
    this.connector = connector;
    this.name = name;
    this.farewell = farewell;
  }

  /**
   * An application's connections may outlive the storage in a pool, so it leaves nothing on them.
   */
  public static Postgres behind(DataSource source, String name) {
    return new Postgres(source::getConnection, name, Optional.of(FOR_THE_POOL));
  }

  /** What the URL says wins over these settings. */
  public static Database open(String url, Optional<String> user, Optional<String> password) {
    Properties settings = new Properties();
    user.ifPresent(text -> settings.setProperty("user", text));
    password.ifPresent(text -> settings.setProperty("password", text));
    settings.putAll(
        Map.of(
            "ApplicationName",
            "Orrery",
            "reWriteBatchedInserts",
            "true",
            "connectTimeout",
            "5",
            "loginTimeout",
            "10",
            "socketTimeout",
            "120",
            "tcpKeepAlive",
            "true"));
    Driver driver = new Driver();
    if (!driver.acceptsURL(url)) {
      throw new Refusal(
          Refusal.Reason.INVALID, "a database's URL reads like jdbc:postgresql://HOST:5432/NAME");
    }
    // Its query may hold a password.
    return new Database(
        new Postgres(
            () -> driver.connect(url, settings),
            "the database " + url.replaceFirst("\\?.*", ""),
            Optional.empty()));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void open() throws SQLException {
    try (Sql sql = session()) {
      String encoding = sql.first("SHOW server_encoding", row -> row.getString(1)).orElse("");
      if (!encoding.equals("UTF8")) {
        throw new Refusal(
            Refusal.Reason.UNSUPPORTED,
            "%s has the encoding %s, and must have UTF8".formatted(name, encoding));
      }
      sql.connection().setAutoCommit(false);
      sql.execute("SELECT pg_advisory_xact_lock" + MIGRATING);
      // Java's order of texts; and one sequence for all sessions, so that positions rise with time.
      Schema.migrate(
          sql,
          name,
          script ->
              script
                  .replace("VARCHAR", "VARCHAR COLLATE \"C\"")
                  .replaceAll(" \\(CACHE \\d+\\)", ""));
      sql.connection().commit();
    }
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = connector.connect();
    try (Statement settings = connection.createStatement()) {
      connection.setAutoCommit(true);
      // A frozen node's locks must go, and its writes with them, before another takes its place.
      settings.execute(
          "SET idle_in_transaction_session_timeout = '8s';"
              + " SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public Sql session() throws SQLException {
    return new Sql(connect(), farewell);
  }

  @Override
  public void claim(boolean shared, Sql sql) throws SQLException {
    String take = "SELECT pg_try_advisory_lock" + (shared ? "_shared" : "") + RUNNING;
    if (!sql.first(take, row -> row.getBoolean(1)).orElse(false)) {
      throw new Refusal(
          Refusal.Reason.BUSY,
          name
              + (shared
                  ? " is in use by an Orrery that is in no cluster"
                  : " is in use by another Orrery; send the command there, with --server"));
    }
  }

  @Override
  public void sync(Sql sql) {
    // Every commit is durable.
  }

  @Override
  public Refusal explain(Throwable failure) {
    return Backend.failureOf(name, failure);
  }

  @Override
  public void close() {
    // Its locks end with its connections.
  }
}
