package dev.orrery.persistence.folder;

import static java.util.Objects.requireNonNull;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.DatabaseBackend;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.store.SchemaMigrator;
import dev.orrery.persistence.store.SqlCounter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.mvstore.MVStore;
import org.h2.util.JdbcUtils;
import org.jspecify.annotations.Nullable;

/** An embedded H2 database in a data folder. */
public final class FolderDatabase implements DatabaseBackend {
  /** See {@link FileVersion}. */
  private static final SqlCounter CLOSINGS = new SqlCounter("closings", 0);

  private static final String LOST = "has lost its latest changes";

  private final Path path;
  private final FolderErrors refusals;
  private final H2Connections connections;
  private final SpaceReuse space = new SpaceReuse();
  private @Nullable DataFolder folder;

  /** H2 closes a database with its last connection. */
  private @Nullable SqlConnection anchor;

  private volatile boolean changed;
  private volatile FileVersion noted = FileVersion.NONE;

  private FolderDatabase(Path path) {
    this.path = path;
    refusals = new FolderErrors(path);
    connections = new H2Connections(path.resolve("journal"));
  }

  public static Database open(Path folder) {
    return new Database(new FolderDatabase(folder.toAbsolutePath().normalize()));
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
      noted = folder.noted().orElseThrow(refusals::damagedLock);
      inspect(folder);
      folder.secureDatabaseFile();
      anchor = new SqlConnection(connect());
      long schema = SchemaMigrator.versionOf(anchor);
      boolean outdated = schema > 0 && schema < SchemaMigrator.VERSION;
      if (!outdated) {
        SchemaMigrator.migrate(anchor, name(), script -> script);
      }
      long closings = CLOSINGS.read(anchor);
      if (closings < noted.closings()) {
        throw refusals.lostChanges(LOST);
      }
      noted = new FileVersion(closings, noted.file(), noted.version());
      if (outdated) {
        anchor.close();
        anchor = null;
        FileMigration.run(folder.databaseFile(), name());
        folder.secureDatabaseFile();
        anchor = new SqlConnection(connect());
        sync(anchor);
      }
    } catch (IOException | SQLException | RuntimeException e) {
      Refusal refusal = refusals.explainOpening(e);
      abandon(refusal);
      throw refusal;
    }
  }

  /** Only reads, since H2 would write over the chunks that it does not recognise. */
  private void inspect(DataFolder held) throws IOException {
    if (noted.equals(FileVersion.NONE)) {
      held.discardHalfAHeader();
    } else if (!held.hasDatabase()) {
      throw refusals.lostChanges("is missing or empty");
    } else {
      try (MVStore store = openToRead(held)) {
        if (noted.isAheadOf(store)) {
          throw refusals.lostChanges(LOST);
        }
      }
    }
  }

  private static MVStore openToRead(DataFolder held) {
    String file = CheckedFiles.nameOf(held.databaseFile());
    return new MVStore.Builder().fileName(file).readOnly().open();
  }

  /** After a failure, H2 opens the file anew, and may find less in it. */
  @Override
  public Connection connect() throws SQLException {
    FileVersion acknowledged = noted;
    Connection connection = connections.open();
    if (acknowledged.isAheadOf(storeOf(connection))) {
      H2Connections.engineOf(connection).shutdownImmediately();
      JdbcUtils.closeSilently(connection);
      throw refusals.lostChanges(LOST);
    }
    return connection;
  }

  private static MVStore storeOf(Connection connection) throws SQLException {
    return H2Connections.engineOf(connection).getStore().getMvStore();
  }

  @Override
  public void sync(SqlConnection sql) throws SQLException {
    sync(noted.closings(), sql);
  }

  private void sync(long closings, SqlConnection sql) throws SQLException {
    MVStore store = storeOf(sql.connection());
    // Another connection may commit after the sync.
    FileVersion synced = FileVersion.of(closings, store);
    sql.update("CHECKPOINT SYNC");
    changed = true;
    noted = synced;
    try {
      requireNonNull(folder).note(synced);
    } catch (IOException e) {
      throw explain(e);
    }
    space.afterSync(store);
  }

  @Override
  public Refusal explain(Throwable failure) {
    return refusals.explain(failure);
  }

  @Override
  public void close() throws SQLException {
    try (DataFolder held = requireNonNull(folder);
        SqlConnection unused = anchor) {
      if (changed) {
        finish(held);
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** Has its own connection, since the anchor is dead if H2 has once failed to write. */
  private void finish(DataFolder held) throws SQLException, IOException {
    try (SqlConnection sql = new SqlConnection(connect())) {
      long closings = CLOSINGS.add(1, sql);
      sync(closings, sql);
      space.release();
      if (FileCompaction.pays(held.databaseFile(), sql)) {
        sql.execute("SHUTDOWN COMPACT");
        held.secureDatabaseFile();
        try (MVStore compacted = openToRead(held)) {
          held.note(FileVersion.of(closings, compacted));
        }
      }
    }
  }

  /** Lets go without H2's tidying up, which would cut off what it cannot read of a damaged file. */
  private void abandon(Refusal reason) {
    try (DataFolder held = folder;
        SqlConnection sql = anchor) {
      if (sql != null) {
        sql.execute("SHUTDOWN IMMEDIATELY");
      } else if (held != null && reason.reason() != Refusal.Reason.BUSY) {
        CheckedFiles.closeLeftOpen(held.databaseFile());
      }
    } catch (IOException | SQLException e) {
      reason.addSuppressed(e);
    }
  }
}
