package dev.orrery.persistence.api;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.folder.FolderDatabase;
import dev.orrery.persistence.hosted.HostsDatabase;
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
   * four connections until it is closed, and only one engine may use it at a time.
   *
   * @throws Refusal with the reason {@code UNSUPPORTED} if the database is not H2 with {@code
   *     WRITE_DELAY=0}, or {@code UNAVAILABLE} if it cannot be used
   */
  public static Storage on(DataSource source) {
    return new SqlStorage(HostsDatabase.open(source), Optional.empty());
  }
}
