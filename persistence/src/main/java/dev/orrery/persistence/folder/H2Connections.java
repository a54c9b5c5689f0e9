package dev.orrery.persistence.folder;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.h2.Driver;
import org.h2.api.ErrorCode;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.util.JdbcUtils;
import org.jspecify.annotations.Nullable;

/** The connections to one H2 file. */
final class H2Connections {
  private static final String SETTINGS =
      String.join(
          ";",
          // With a delay, a background thread writes the file, and a sync could overtake it.
          "WRITE_DELAY=0",
          // Actors still write while the JVM's shutdown hooks run.
          "DB_CLOSE_ON_EXIT=FALSE",
          // Pekko's read journal asks for names in lower case.
          "DATABASE_TO_UPPER=FALSE",
          // Every query has one index that fits it, so statistics would only cost time.
          "ANALYZE_AUTO=0",
          // H2 would spend 200 ms of every close on this. Compaction decides when it pays.
          "MAX_COMPACT_TIME=0",
          "TRACE_LEVEL_FILE=0",
          "TRACE_LEVEL_SYSTEM_OUT=0");

  private final String url;
  private final List<JdbcConnection> given = new ArrayList<>();
  private @Nullable Database latest;

  /** H2 adds {@code .mv.db} to the name. */
  H2Connections(Path name) {
    url = "jdbc:h2:file:" + CheckedFiles.nameOf(name) + ";" + SETTINGS;
  }

  static Database engineOf(Connection connection) throws SQLException {
    return ((SessionLocal) connection.unwrap(JdbcConnection.class).getSession()).getDatabase();
  }

  synchronized Connection open() throws SQLException {
    try {
      JdbcConnection connection = (JdbcConnection) new Driver().connect(url, new Properties());
      latest = engineOf(connection);
      given.removeIf(each -> each.getSession() == null);
      given.add(connection);
      return connection;
    } catch (SQLException e) {
      if (e.getErrorCode() != ErrorCode.DATABASE_ALREADY_OPEN_1 || latest == null) {
        throw e;
      }
      // After a failed write, each old connection has H2 forget the database by its name. So H2
      // can forget the successor, which then keeps the file locked against all new connections.
      latest.shutdownImmediately();
      latest = null;
      given.forEach(JdbcUtils::closeSilently);
      return open();
    }
  }
}
