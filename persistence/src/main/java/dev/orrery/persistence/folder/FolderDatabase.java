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
import org.jspecify.annotations.Nullable;

/** An embedded H2 database in a data folder. */
public final class FolderDatabase implements DatabaseBackend {
  /** See {@link FileVersion}. */
  private static final SqlCounter CLOSINGS = new SqlCounter("closings", 0);

  private static final String LOST = "has lost its latest changes";

  private final Path path;
  private final FolderErrors errors;
  private final H2Internals h2;
  private @Nullable DataFolder folder;

  /** H2 closes a database with its last connection. */
  private @Nullable SqlConnection keptOpen;

  private volatile boolean changed;
  private volatile FileVersion noted = FileVersion.NONE;

  private FolderDatabase(Path path) {
    this.path = path;
    errors = new FolderErrors(path);
    h2 = new H2Internals(path.resolve("journal"));
  }

  public static Database open(Path folder) {
    return new Database(new FolderDatabase(folder.toAbsolutePath().normalize()));
  }

  @Override
  public String name() {
    return errors.name();
  }

  @Override
  public void open() throws SQLException {
    // H2 would take the one for the start of a setting, and the other for a separator.
    for (char character : new char[] {';', '\\'}) {
      if (path.toString().indexOf(character) >= 0) {
        throw errors.unusablePath(character);
      }
    }
    try {
      folder = DataFolder.claim(path, errors);
      noted = folder.noted().orElseThrow(errors::damagedLock);
      inspect(folder);
      folder.secureDatabaseFile();
      keptOpen = new SqlConnection(connect());
      long schema = SchemaMigrator.versionOf(keptOpen);
      boolean outdated = schema > 0 && schema < SchemaMigrator.VERSION;
      if (!outdated) {
        SchemaMigrator.migrate(keptOpen, name(), script -> script);
      }
      long closings = CLOSINGS.read(keptOpen);
      if (closings < noted.closings()) {
        throw errors.lostChanges(LOST);
      }
      noted = new FileVersion(closings, noted.file(), noted.version());
      if (outdated) {
        keptOpen.close();
        keptOpen = null;
        FileMigration.run(folder.databaseFile(), name());
        folder.secureDatabaseFile();
        keptOpen = new SqlConnection(connect());
        sync(keptOpen);
      }
    } catch (IOException | SQLException | RuntimeException e) {
      Refusal refusal = errors.explainOpening(e);
      abandon(refusal);
      throw refusal;
    }
  }

  /** Only reads, since H2 would write over the chunks that it does not recognise. */
  private void inspect(DataFolder held) throws IOException {
    if (noted.equals(FileVersion.NONE)) {
      held.discardHalfAHeader();
    } else if (!held.hasDatabase()) {
      throw errors.lostChanges("is missing or empty");
    } else if (noted.isAheadOf(H2Internals.versionOf(noted.closings(), held.databaseFile()))) {
      throw errors.lostChanges(LOST);
    }
  }

  /** After a failure, H2 opens the file anew, and may find less in it. */
  @Override
  public Connection connect() throws SQLException {
    FileVersion acknowledged = noted;
    Connection connection = h2.open();
    if (acknowledged.isAheadOf(H2Internals.versionOf(acknowledged.closings(), connection))) {
      H2Internals.abort(connection);
      throw errors.lostChanges(LOST);
    }
    return connection;
  }

  @Override
  public void sync(SqlConnection sql) throws SQLException {
    h2.sync(noted.closings(), sql, this::note);
  }

  private void note(FileVersion synced) {
    changed = true;
    noted = synced;
    try {
      requireNonNull(folder).note(synced);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public Refusal explain(Throwable failure) {
    return errors.explain(failure);
  }

  @Override
  public void close() throws SQLException {
    try (DataFolder held = requireNonNull(folder);
        SqlConnection unused = keptOpen) {
      if (changed) {
        finish(held);
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** Has its own connection, since the one kept open is dead if H2 has once failed to write. */
  private void finish(DataFolder held) throws SQLException, IOException {
    try (SqlConnection sql = new SqlConnection(connect())) {
      long closings = CLOSINGS.add(1, sql);
      h2.sync(closings, sql, this::note);
      h2.unpin();
      if (FileCompaction.pays(held.databaseFile(), sql)) {
        sql.execute("SHUTDOWN COMPACT");
        held.secureDatabaseFile();
        held.note(H2Internals.versionOf(closings, held.databaseFile()));
      }
    }
  }

  /** Lets go without H2's tidying up, which would cut off what it cannot read of a damaged file. */
  private void abandon(Refusal reason) {
    try (DataFolder held = folder;
        SqlConnection sql = keptOpen) {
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
