package dev.orrery.persistence.folder;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Backend;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.persistence.store.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.h2.Driver;
import org.jspecify.annotations.Nullable;

/** An embedded H2 database in a data folder. */
public final class FolderDatabase implements Backend {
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
          "MAX_COMPACT_TIME=0",
          "TRACE_LEVEL_FILE=0",
          "TRACE_LEVEL_SYSTEM_OUT=0");

  private final Path path;
  private final Refusals refusals;
  private @Nullable DataFolder folder;

  /** H2 closes a database with its last connection. */
  private @Nullable Sql anchor;

  private FolderDatabase(Path path) {
    this.path = path;
    refusals = new Refusals(path);
  }

  public static Database open(Path folder) {
    return new Database(new FolderDatabase(folder.toAbsolutePath()));
  }

  @Override
  public String name() {
    return refusals.name();
  }

  @Override
  public void open() throws SQLException {
    // H2 would take the one for the start of a setting, and the other for a separator.
    for (char character : new char[] {';', '\\'}) {
      if (path.toString().indexOf(character) >= 0) {
        throw refusals.unusablePath(character);
      }
    }
    try {
      folder = DataFolder.claim(path, refusals);
      folder.secureDatabaseFile();
      anchor = new Sql(connect());
      Schema.migrate(anchor, name());
    } catch (IOException | SQLException | RuntimeException e) {
      close();
      throw explain(e);
    }
  }

  @Override
  public Connection connect() throws SQLException {
    String url = "jdbc:h2:file:" + path.resolve("journal") + ";" + SETTINGS;
    return new Driver().connect(url, new Properties());
  }

  @Override
  public void sync(Sql sql) throws SQLException {
    sql.update("CHECKPOINT SYNC");
  }

  @Override
  public Refusal explain(Throwable failure) {
    return refusals.explain(failure);
  }

  @Override
  public void close() throws SQLException {
    try (DataFolder held = folder) {
      if (anchor != null) {
        anchor.close();
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }
}
