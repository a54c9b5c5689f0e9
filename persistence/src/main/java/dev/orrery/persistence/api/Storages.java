package dev.orrery.persistence.api;

import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.persistence.backup.BackupRestorer;
import dev.orrery.persistence.backup.BackupWriter;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.folder.FolderDatabase;
import dev.orrery.persistence.hosted.DataSourceBackend;
import dev.orrery.persistence.postgres.PostgresBackend;
import dev.orrery.persistence.store.SqlStorage;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;

/** The places where an engine can keep what it knows. */
public final class Storages {
  private Storages() {}

  /**
   * Opens the store in a data folder, and makes both if they are missing. Nobody else can open the
   * folder until the storage is closed or the process ends.
   *
   * @throws Refusal with the reason {@code BUSY} if the folder is in use, or {@code UNAVAILABLE} if
   *     it cannot be written, is damaged, or was written by a newer Orrery
   */
  public static Storage inFolder(Path folder) {
    return new SqlStorage(FolderDatabase.open(folder), Optional.of(folder.resolve("orrery.key")));
  }

  /**
   * Opens the store in the application's own database, and makes its tables if they are missing.
   * They go into the connections' current schema, which should hold nothing else. The storage holds
   * three or four connections until it is closed.
   *
   * @throws Refusal with the reason {@code UNSUPPORTED} if the database is neither PostgreSQL nor
   *     H2 with {@code WRITE_DELAY=0}, or {@code UNAVAILABLE} if it cannot be used
   */
  public static Storage on(DataSource source) {
    return new SqlStorage(DataSourceBackend.open(source), Optional.empty());
  }

  /** Opens the store in a PostgreSQL database, and makes its tables if they are missing. */
  public static Storage inPostgres(
      String jdbcUrl, Optional<String> user, Optional<String> password) {
    return new SqlStorage(PostgresBackend.open(jdbcUrl, user, password), Optional.empty());
  }

  /** Writes one of these stores to a file, as it is at one moment, while work goes on. */
  public static void backUp(Storage storage, Path file) {
    BackupWriter.write(((SqlStorage) storage).database(), file);
  }

  /**
   * Fills one of these stores from such a file, of whichever kind that was.
   *
   * @throws Refusal if the store is not empty or the file is damaged, and then nothing has changed
   */
  public static void restore(Storage storage, Path file) {
    restore(storage, file, Requester.UNNAMED);
  }

  /** The same, with the author that the record will name. */
  public static void restore(Storage storage, Path file, Requester by) {
    Database database = ((SqlStorage) storage).database();
    new BackupRestorer(file, database.name(), by).into(database);
  }
}
