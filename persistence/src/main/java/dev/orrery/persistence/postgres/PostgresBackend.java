package dev.orrery.persistence.postgres;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.DatabaseBackend;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.database.StoreClaim;
import dev.orrery.persistence.store.SchemaMigrator;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.Driver;

/** A PostgreSQL database. Its advisory locks are per schema, as the tables are. */
public final class PostgresBackend implements DatabaseBackend {
  static final String LOCK = "(hashtext('orrery ' || current_schema()), %d)";
  static final String LOCK_NOT_AVAILABLE = "55P03";
  private static final String READ_ONLY = "25006";
  private static final String MIGRATING = LOCK.formatted(1);
  private static final String BEGIN_WRITES =
      "SELECT pg_advisory_xact_lock_shared" + LOCK.formatted(3);
  private static final String LOCK_ACTS = "SELECT pg_advisory_xact_lock" + LOCK.formatted(4);

  /** Nobody takes that lock exclusively. It only shows who is writing. */
  private static final String OPEN_WRITERS =
      """
      SELECT virtualtransaction FROM pg_locks
      WHERE locktype = 'advisory' AND objsubid = 2 AND objid = 3
        AND classid = hashtext('orrery ' || current_schema())::oid
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
      """;

  /**
   * The SQL states of a lost connection, a standby, a session that was ended, a deadlock, a lack of
   * disk or memory, a time-out, a shutdown, and a failure of the server's own system.
   */
  private static final Pattern OUTAGES =
      Pattern.compile("(08|40|53|57|58)...|25P0[34]|" + READ_ONLY + "|" + LOCK_NOT_AVAILABLE);

  private static final String[] TIME_LIMITS = {
    "idle_in_transaction_session_timeout",
    "idle_session_timeout",
    "statement_timeout",
    "transaction_timeout"
  };

  private static final String FOR_THE_POOL =
      "SELECT pg_advisory_unlock_all(); RESET synchronous_commit; "
          + setting("reset_val", TIME_LIMITS);

  private interface Connector {
    Connection connect() throws SQLException;
  }

  private final Connector connector;
  private final String name;
  private final Optional<String> onClose;
  private final long token = new SecureRandom().nextLong(1, Long.MAX_VALUE);

  private PostgresBackend(Connector connector, String name, Optional<String> onClose) {
    this.connector = connector;
    this.name = name;
    this.onClose = onClose;
  }

  /** It leaves no setting or lock on the connections, which go back to the application's pool. */
  public static PostgresBackend behind(DataSource source, String name) {
    return new PostgresBackend(source::getConnection, name, Optional.of(FOR_THE_POOL));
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
            "true",
            "targetServerType",
            "primary"));
    Driver driver = new Driver();
    if (!driver.acceptsURL(url)) {
      throw Refusal.invalid("a database's URL reads like jdbc:postgresql://HOST:5432/NAME");
    }
    // Its query may hold a password.
    return new Database(
        new PostgresBackend(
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
    try (SqlConnection sql = session()) {
      String encoding = sql.first("SHOW server_encoding", row -> row.getString(1)).orElse("");
      if (!encoding.equals("UTF8")) {
        throw Refusal.unsupported(
            "%s has the encoding %s, and must have UTF8".formatted(name, encoding));
      }
      sql.connection().setAutoCommit(false);
      sql.execute("SELECT pg_advisory_xact_lock" + MIGRATING);
      // Java's order of texts; and one sequence for all sessions, so that positions rise with time.
      SchemaMigrator.migrate(
          sql,
          name,
          script ->
              script
                  .replace("VARCHAR", "VARCHAR COLLATE \"C\"")
                  .replaceAll(" \\(CACHE \\d+\\)", ""));
      sql.execute(PostgresClaim.TABLE);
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
      requirePrimary(settings);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** A standby's rows may be old, and its locks keep nobody out. */
  private static void requirePrimary(Statement statement) throws SQLException {
    try (ResultSet answer = statement.executeQuery("SELECT pg_is_in_recovery()")) {
      if (answer.next() && answer.getBoolean(1)) {
        throw new SQLException("the server that answers is a standby", READ_ONLY);
      }
    }
  }

  @Override
  public SqlConnection session() throws SQLException {
    return new SqlConnection(connect(), onClose);
  }

  @Override
  public StoreClaim claim(boolean shared, SqlConnection sql) throws SQLException {
    PostgresClaim claim = new PostgresClaim(name, token, shared);
    claim.take(sql);
    return claim;
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public boolean isOutage(Throwable failure) {
    return failure instanceof SQLException e
        && OUTAGES.matcher(String.valueOf(e.getSQLState())).matches();
  }

  @Override
  public void beginWrites(SqlConnection sql) throws SQLException {
    sql.first(BEGIN_WRITES, row -> true);
  }

  @Override
  public Set<String> openWriters(SqlConnection sql) throws SQLException {
    return Set.copyOf(sql.list(OPEN_WRITERS, row -> row.getString(1)));
  }

  @Override
  public void lockActs(SqlConnection sql) throws SQLException {
    sql.first(LOCK_ACTS, row -> true);
  }

  @Override
  public void allowLongWork(SqlConnection sql) throws SQLException {
    sql.execute(setting("'0'", TIME_LIMITS));
  }

  /** A statement that sets those of the settings that this version of the server has. */
  static String setting(String value, String... names) {
    return "SELECT set_config(name, %s, false) FROM pg_settings WHERE name IN ('%s')"
        .formatted(value, String.join("', '", names));
  }

  @Override
  public void sync(SqlConnection sql) {
    // Every commit is durable.
  }

  @Override
  public void close() {
    // Its locks end with its connections.
  }
}
